// Fetching from texture objects. The instruction gives four 32-bit channels, and the texel takes
// as many as it has.
#ifndef WARPREEL_TEXTURES_H
#define WARPREEL_TEXTURES_H

#define WARPREEL_TEX(letter, instruction, coordinates, ...)                                        \
    asm volatile("tex." instruction " {%0, %1, %2, %3}, [%4, {" coordinates "}];"                  \
                 : "=" letter(to[0]), "=" letter(to[1]), "=" letter(to[2]), "=" letter(to[3])      \
                 : "l"(texture), __VA_ARGS__)

#define WARPREEL_FETCHES(Wide, letter, type)                                                       \
    WARPREEL_DEVICE void warpreel_fetch(Wide *to, cudaTextureObject_t texture, int x) {            \
        WARPREEL_TEX(letter, "1d.v4" type ".s32", "%5", "r"(x));                                   \
    }                                                                                              \
    WARPREEL_DEVICE void warpreel_fetch(Wide *to, cudaTextureObject_t texture, float x) {          \
        WARPREEL_TEX(letter, "1d.v4" type ".f32", "%5", "f"(x));                                   \
    }                                                                                              \
    WARPREEL_DEVICE void warpreel_fetch(Wide *to, cudaTextureObject_t texture, float2 at) {        \
        WARPREEL_TEX(letter, "2d.v4" type ".f32", "%5, %6", "f"(at.x), "f"(at.y));                 \
    }                                                                                              \
    WARPREEL_DEVICE void warpreel_fetch(Wide *to, cudaTextureObject_t texture, float3 at) {        \
        WARPREEL_TEX(letter, "3d.v4" type ".f32", "%5, %6, %7, %7", "f"(at.x), "f"(at.y),          \
                     "f"(at.z));                                                                   \
    }
WARPREEL_FETCHES(float, "f", ".f32")
WARPREEL_FETCHES(int, "r", ".s32")
WARPREEL_FETCHES(unsigned, "r", ".u32")

template <class Channel, bool is_signed = (Channel(-1) < Channel(0))> struct warpreel_widened {
    typedef decltype(Channel() + 0) Type;
};

template <class Channel> struct warpreel_widened<Channel, false> { typedef unsigned Type; };

template <class T, class Place>
WARPREEL_DEVICE T warpreel_sample(cudaTextureObject_t texture, Place at) {
    typedef typename warpreel_texel<T>::Channel Channel;
    typename warpreel_widened<Channel>::Type wide[4];
    warpreel_fetch(wide, texture, at);
    union {
        Channel channels[4];
        T texel;
    } result = {{Channel(wide[0]), Channel(wide[1]), Channel(wide[2]), Channel(wide[3])}};
    return result.texel;
}

template <class T> WARPREEL_DEVICE T tex1Dfetch(cudaTextureObject_t texture, int x) {
    return warpreel_sample<T>(texture, x);
}

template <class T> WARPREEL_DEVICE T tex1D(cudaTextureObject_t texture, float x) {
    return warpreel_sample<T>(texture, x);
}

template <class T> WARPREEL_DEVICE T tex2D(cudaTextureObject_t texture, float x, float y) {
    return warpreel_sample<T>(texture, make_float2(x, y));
}

template <class T> WARPREEL_DEVICE T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
    return warpreel_sample<T>(texture, make_float3(x, y, z));
}

// The forms that deliver the texel through a pointer.
#define WARPREEL_INTO_POINTER(name)                                                                \
    template <class T, class... Place>                                                             \
    WARPREEL_DEVICE void name(T *texel, cudaTextureObject_t texture, Place... at) {                \
        *texel = name<T>(texture, at...);                                                          \
    }
WARPREEL_INTO_POINTER(tex1Dfetch)
WARPREEL_INTO_POINTER(tex1D)
WARPREEL_INTO_POINTER(tex2D)
WARPREEL_INTO_POINTER(tex3D)

#endif
