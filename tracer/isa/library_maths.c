// The maths library that programs built by clang call, as __nv_NAME and __nv_NAMEf. Both are
// computed in double precision, by the host's library where it has the function.
#include "tracer/isa/library_functions.h"
#include "tracer/isa/scalar_formats.h"

#include <limits.h>
#include <math.h>

static PtxType precision(const LibraryCall *call) {
    return call->function->is_single ? TYPE_F32 : TYPE_F64;
}

static double real_argument(const LibraryCall *call, int index) {
    return format_value(precision(call), call->arguments[index]);
}

static int integer_argument(const LibraryCall *call, int index) {
    return (int32_t)call->arguments[index];
}

static LibraryOutcome return_value(LibraryCall *call, double value) {
    call->result = format_bits(precision(call), value, ROUND_NEAREST);
    return LIBRARY_DONE;
}

// These two write through the pointer that is argument `index`.
static LibraryOutcome put_bits(const LibraryCall *call, int index, uint64_t bits, size_t size) {
    const LibraryCaller *caller = call->caller;
    return caller->write(caller->context, call->arguments[index], &bits, size) ? LIBRARY_DONE
                                                                               : LIBRARY_FAULTED;
}

static LibraryOutcome put_real(const LibraryCall *call, int index, double value) {
    PtxType type = precision(call);
    return put_bits(call, index, format_bits(type, value, ROUND_NEAREST), type_size(type));
}

static LibraryOutcome one_real(LibraryCall *call) {
    return return_value(call, call->function->of_one(real_argument(call, 0)));
}

static LibraryOutcome two_reals(LibraryCall *call) {
    return return_value(call,
                        call->function->of_two(real_argument(call, 0), real_argument(call, 1)));
}

static LibraryOutcome real_and_whole(LibraryCall *call) {
    return return_value(call,
                        call->function->of_two(real_argument(call, 0), integer_argument(call, 1)));
}

static LibraryOutcome order_and_real(LibraryCall *call) {
    int order = integer_argument(call, 0);
    return return_value(call,
                        order < 0 ? NAN : call->function->of_two(order, real_argument(call, 1)));
}

static LibraryOutcome next_after(LibraryCall *call) {
    if (call->function->is_single)
        return return_value(
            call, nextafterf((float)real_argument(call, 0), (float)real_argument(call, 1)));
    return return_value(call, nextafter(real_argument(call, 0), real_argument(call, 1)));
}

static LibraryOutcome whole_exponent(LibraryCall *call) {
    double value = real_argument(call, 0);
    call->result = (uint32_t)(value == 0 || isnan(value) ? INT_MIN : ilogb(value));
    return LIBRARY_DONE;
}

static LibraryOutcome split_exponent(LibraryCall *call) {
    int exponent = 0;
    return_value(call, frexp(real_argument(call, 0), &exponent));
    return put_bits(call, 1, (uint32_t)exponent, 4);
}

static LibraryOutcome split_fraction(LibraryCall *call) {
    double integral = 0;
    return_value(call, modf(real_argument(call, 0), &integral));
    return put_real(call, 1, integral);
}

static LibraryOutcome remainder_and_quotient(LibraryCall *call) {
    int quotient = 0;
    return_value(call, remquo(real_argument(call, 0), real_argument(call, 1), &quotient));
    return put_bits(call, 2, (uint32_t)(quotient % 8), 4);
}

static double scale(double value, double exponent) {
    return ldexp(value, (int)exponent);
}

static double bessel_first(double order, double value) {
    return jn((int)order, value);
}

static double bessel_second(double order, double value) {
    return yn((int)order, value);
}

static double reciprocal_root(double value) {
    return 1 / sqrt(value);
}

static double reciprocal_cube_root(double value) {
    return 1 / cbrt(value);
}

// The angle is reduced exactly, before it is multiplied by pi.
static double sine_of_turns(double half_turns) {
    double reduced = remainder(half_turns, 2);
    if (fabs(reduced) > 0.5)
        reduced = copysign(1, reduced) - reduced;
    return reduced == 0 ? copysign(0, half_turns) : sin(M_PI * reduced);
}

static double cosine_of_turns(double half_turns) {
    double reduced = fabs(remainder(half_turns, 2));
    return reduced < 0.25 ? cos(M_PI * reduced) : sin(M_PI * (0.5 - reduced));
}

static double normal_distribution(double value) {
    return (double)(erfcl(-value / sqrtl(2)) / 2);
}

// The least non-negative number at which a monotonic function has passed `goal`. Such numbers are
// ordered as their bits are, so 63 halvings find it.
static double solve(double (*function)(double), double goal, bool rises) {
    uint64_t low = 0, high = double_to_bits(28);
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        double value = function(double_from_bits(middle));
        if (rises ? value >= goal : value <= goal)
            high = middle;
        else
            low = middle + 1;
    }
    return double_from_bits(low);
}

// Whichever of erf and erfc is the smaller there has the more precise digits.
static double invert_error(double error, double complement, bool is_negative) {
    if (!(complement >= 0))
        return NAN;
    double root = complement == 0 ? INFINITY
                  : error < 0.5   ? solve(erf, error, true)
                                  : solve(erfc, complement, false);
    return is_negative ? -root : root;
}

static double inverse_error(double value) {
    return invert_error(fabs(value), 1 - fabs(value), signbit(value));
}

static double inverse_complement(double value) {
    return invert_error(fabs(1 - value), value > 1 ? 2 - value : value, value > 1);
}

static double inverse_normal(double value) {
    return 0 - M_SQRT2 * inverse_complement(2 * value);
}

#define BOTH(name, ...)                                                                            \
    {"__nv_" #name, __VA_ARGS__}, {                                                                \
        "__nv_" #name "f", __VA_ARGS__, .is_single = true                                          \
    }
#define ONE(name) BOTH(name, one_real, .of_one = (name))
#define TWO(name) BOTH(name, two_reals, .of_two = (name))

// clang-format off
const LibraryFunction LIBRARY_MATHS[] = {
    ONE(sin), ONE(cos), ONE(tan), ONE(asin), ONE(acos), ONE(atan), TWO(atan2),
    ONE(sinh), ONE(cosh), ONE(tanh), ONE(asinh), ONE(acosh), ONE(atanh),
    ONE(exp), ONE(exp2), ONE(exp10), ONE(expm1), TWO(pow), ONE(cbrt), TWO(hypot),
    ONE(log), ONE(log2), ONE(log10), ONE(log1p), ONE(logb),
    ONE(erf), ONE(erfc), ONE(tgamma), ONE(lgamma), ONE(j0), ONE(j1), ONE(y0), ONE(y1),
    ONE(round), TWO(fmod), TWO(remainder), TWO(fdim),
    BOTH(sinpi, one_real, .of_one = sine_of_turns),
    BOTH(cospi, one_real, .of_one = cosine_of_turns),
    BOTH(rsqrt, one_real, .of_one = reciprocal_root),
    BOTH(rcbrt, one_real, .of_one = reciprocal_cube_root),
    BOTH(erfinv, one_real, .of_one = inverse_error),
    BOTH(erfcinv, one_real, .of_one = inverse_complement),
    BOTH(normcdf, one_real, .of_one = normal_distribution),
    BOTH(normcdfinv, one_real, .of_one = inverse_normal),
    BOTH(ldexp, real_and_whole, .of_two = scale),
    BOTH(scalbn, real_and_whole, .of_two = scale),
    BOTH(powi, real_and_whole, .of_two = pow),
    BOTH(jn, order_and_real, .of_two = bessel_first),
    BOTH(yn, order_and_real, .of_two = bessel_second),
    BOTH(nextafter, .evaluate = next_after),
    BOTH(ilogb, .evaluate = whole_exponent),
    BOTH(frexp, .evaluate = split_exponent),
    BOTH(modf, .evaluate = split_fraction),
    BOTH(remquo, .evaluate = remainder_and_quotient),
    {0},
};
// clang-format on
