// The program's PTX, and the kernels and variables that it has announced.
//
// A Gpu parses a module, and places its variables, when it first needs any. A managed variable is
// placed once for all of them, and outlives a reset.
#include "tracer/device/api/state.h"

#include <stdlib.h>
#include <string.h>

static bool read_text(Device *device, uint64_t address, uint64_t length, Text *text) {
    char *bytes = alloc_zeroed(length + 1, 1);
    bool is_read = tracee_read(device, address, bytes, length);
    if (is_read)
        text_add(text, bytes, length);
    free(bytes);
    return is_read;
}

static uint64_t variable_key(uint64_t module, const char *name) {
    return hash_bytes(module, name, strlen(name));
}

cudaError_t serve_register_module(ApiCall *call, const WireRegisterModule *args) {
    Device *device = call->device;
    uint64_t length = args->ptx.length;
    if (device->sources.count >= LIMIT_MODULES || length > LIMIT_PTX_BYTES - device->source_bytes)
        return refuse(call, "the program has more than %d CUDA files or %" PRIu64 " MiB of PTX",
                      LIMIT_MODULES, LIMIT_PTX_BYTES / MIB(1));
    Text source = {0};
    if (!read_text(device, args->ptx.start, length, &source))
        return cudaErrorInvalidKernelImage;
    *LIST_ADD(device->sources) = source;
    device->source_bytes += length;
    return store_u64(call, args->result, device->sources.count - 1);
}

cudaError_t serve_register_symbol(ApiCall *call, const WireRegisterSymbol *args) {
    Device *device = call->device;
    uint64_t module = args->module;
    uint64_t host = args->host;
    uint64_t length = args->name.length;
    if (module >= device->sources.count)
        return cudaErrorInvalidResourceHandle;
    // Each file that uses a template announces it.
    if (args->kind != HOST_SYMBOL_MANAGED_IN_PLACE && map_find(&device->symbol_by_host, host))
        return cudaSuccess;
    if (device->symbols.count >= LIMIT_SYMBOLS || length > LIMIT_PTX_BYTES - device->name_bytes)
        return refuse(call,
                      "the program has more than %d kernels and device variables, or names "
                      "longer than any PTX that could hold them",
                      LIMIT_SYMBOLS);
    Text name = {0};
    if (!read_text(device, args->name.start, length, &name))
        return cudaErrorInvalidValue;
    device->name_bytes += length;
    if (args->kind == HOST_SYMBOL_MANAGED_IN_PLACE)
        *map_insert(&device->managed_in_place, variable_key(module, text_string(&name))) = host;
    *map_insert(&device->symbol_by_host, host) = device->symbols.count;
    *LIST_ADD(device->symbols) = (HostSymbol){.kind = (HostSymbolKind)args->kind,
                                              .module = (uint32_t)module,
                                              .host = host,
                                              .name = text_take(&name)};
    return cudaSuccess;
}

static bool has_storage(const PtxVariable *variable) {
    return !variable->is_extern && (variable->space == PTX_GLOBAL || variable->space == PTX_CONST);
}

static MemoryKind kind_of(const PtxVariable *variable) {
    if (variable->is_managed)
        return MEMORY_MANAGED;
    return variable->space == PTX_CONST ? MEMORY_CONSTANT : MEMORY_DEVICE;
}

// A variable that has just been given memory, and still needs its initial value.
typedef struct {
    const PtxModule *module;
    const PtxVariable *variable;
    Allocation *allocation;
} AllocatedVariable;

typedef LIST(AllocatedVariable) AllocatedVariables;

static Allocation *register_in_place(ApiCall *call, const PtxVariable *variable, uint64_t address) {
    Allocation wanted = {.address = address,
                         .size = variable->size,
                         .kind = MEMORY_MANAGED,
                         .symbol = alloc_string(variable->name),
                         .allocated_by = REEL_NONE};
    Allocation *added = NULL;
    if (registered_add(call, wanted, &added) != cudaSuccess)
        free(wanted.symbol);
    return added;
}

static bool allocate_variable(ApiCall *call, const PtxModule *module, PtxVariable *variable,
                              AllocatedVariables *allocated) {
    Map *managed = &call->device->managed_variables;
    uint64_t key = variable_key(call->context->modules.count - 1, variable->name);
    const uint64_t *known = map_find(managed, key);
    if (known) {
        variable->address = *known;
        return true;
    }
    const uint64_t *host = map_find(&call->device->managed_in_place, key);
    Allocation *allocation =
        host ? register_in_place(call, variable, *host)
             : memory_allocate(call, kind_of(variable), larger(variable->size, 1), variable->name);
    if (!allocation) {
        refuse(call, "there is no room on the device for the %" PRIu64 " bytes of %s",
               variable->size, variable->name);
        return false;
    }
    variable->address = allocation->address;
    if (allocation->kind == MEMORY_MANAGED)
        *map_insert(managed, key) = allocation->address;
    *LIST_ADD(*allocated) = (AllocatedVariable){module, variable, allocation};
    return true;
}

uint64_t modules_constant_bytes(const PtxModule *module) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < module->variables.count; i++) {
        const PtxVariable *variable = &module->variables.items[i];
        bytes += has_storage(variable) && variable->space == PTX_CONST ? variable->size : 0;
    }
    return bytes;
}

static bool parse_next(ApiCall *call, AllocatedVariables *allocated) {
    DeviceContext *context = call->context;
    const Text *source = &call->device->sources.items[context->modules.count];
    Error error;
    PtxModule *module =
        ptx_parse(text_string(source), source->length, call->device->modules_parsed++, &error);
    if (!module) {
        refuse(call, "%s", error.message);
        return false;
    }
    *LIST_ADD(context->modules) = module;
    uint64_t limit = call->device->model->memory.constant_bytes;
    if (modules_constant_bytes(module) > limit) {
        stop_run(call->device, ENDING_REFUSED,
                 text_format("one file has %" PRIu64 " bytes of __constant__ variables, and a GPU "
                             "has room for %" PRIu64 ". Make the large ones __device__",
                             modules_constant_bytes(module), limit));
        return false;
    }
    for (size_t i = 0; i < module->variables.count; i++) {
        PtxVariable *variable = &module->variables.items[i];
        if (has_storage(variable) && !allocate_variable(call, module, variable, allocated))
            return false;
    }
    return true;
}

static bool initialize_variable(ApiCall *call, const AllocatedVariable *allocated) {
    Engine *engine = call->device->engine;
    const PtxVariable *variable = allocated->variable;
    Allocation *allocation = allocated->allocation;
    if (variable->initial.count == 0 && variable->relocations.count == 0) {
        engine->fill(engine, allocation, 0, 0, allocation->size);
        return true;
    }
    Error error;
    uint8_t *bytes = alloc_zeroed(allocation->size, 1);
    bool is_known = ptx_initial_value(call->context->modules.items, call->context->modules.count,
                                      allocated->module, variable, bytes, &error);
    if (!is_known)
        refuse(call, "%s", error.message);
    else if (registered_find(call->device, allocation))
        tracee_write(call->device, allocation->address, bytes, allocation->size);
    else
        engine->write(engine, allocation, 0, bytes, allocation->size);
    free(bytes);
    return is_known;
}

static bool load_modules(ApiCall *call) {
    AllocatedVariables allocated = {0};
    bool ok = true;
    while (ok && call->context->modules.count < call->device->sources.count)
        ok = parse_next(call, &allocated);
    for (size_t i = 0; ok && i < allocated.count; i++)
        ok = initialize_variable(call, &allocated.items[i]);
    // Initial values are no copy of the program's.
    Engine *engine = call->device->engine;
    if (allocated.count > 0 && engine->hardware)
        engine->hardware->take_copy_time(engine);
    free(allocated.items);
    return ok;
}

// The engine keeps what it has decoded under the addresses of functions, so they must last.
void modules_unload(Device *device, DeviceContext *context) {
    for (size_t i = 0; i < context->modules.count; i++)
        *LIST_ADD(device->unloaded) = context->modules.items[i];
    context->modules.count = 0;
    for (size_t i = 0; i < device->symbols.count; i++) {
        LoadedKernel **kernel = &device->symbols.items[i].kernels[context->ordinal];
        if (*kernel)
            free((*kernel)->name);
        free(*kernel);
        *kernel = NULL;
    }
}

void modules_free(Device *device) {
    for (uint32_t i = 0; i < device->options.count; i++) {
        modules_unload(device, &device->contexts[i]);
        free(device->contexts[i].modules.items);
    }
    for (size_t i = 0; i < device->unloaded.count; i++)
        ptx_module_free(device->unloaded.items[i]);
    for (size_t i = 0; i < device->sources.count; i++)
        text_free(&device->sources.items[i]);
    for (size_t i = 0; i < device->symbols.count; i++)
        free(device->symbols.items[i].name);
    free(device->unloaded.items);
    free(device->sources.items);
    free(device->symbols.items);
    map_free(&device->symbol_by_host);
    map_free(&device->managed_variables);
    map_free(&device->managed_in_place);
}

static HostSymbol *find_symbol(const Device *device, uint64_t host, HostSymbolKind kind) {
    const uint64_t *index = map_find(&device->symbol_by_host, host);
    HostSymbol *symbol = index ? &device->symbols.items[*index] : NULL;
    return symbol && symbol->kind == kind ? symbol : NULL;
}

// With separate compilation, a file may announce what another defines. Its own comes first.
static const PtxModule *nth_module_from(const DeviceContext *context, const HostSymbol *symbol,
                                        size_t step) {
    return context->modules.items[(symbol->module + step) % context->modules.count];
}

static const PtxFunction *find_function(const DeviceContext *context, const HostSymbol *symbol) {
    for (size_t step = 0; step < context->modules.count; step++) {
        const PtxFunction *found =
            ptx_find_function(nth_module_from(context, symbol, step), symbol->name);
        if (found && found->is_kernel && found->has_body)
            return found;
    }
    return NULL;
}

static uint64_t find_address(const DeviceContext *context, const HostSymbol *symbol) {
    for (size_t step = 0; step < context->modules.count; step++) {
        const PtxVariable *found =
            ptx_find_variable(nth_module_from(context, symbol, step), symbol->name);
        if (found && has_storage(found))
            return found->address;
    }
    return 0;
}

static LoadedKernel *make_kernel(ApiCall *call, const HostSymbol *symbol) {
    const DeviceContext *context = call->context;
    LoadedKernel kernel = {.function = find_function(context, symbol),
                           .ordinal = context->ordinal,
                           .carveout = cudaSharedmemCarveoutDefault};
    if (!kernel.function)
        return NULL;
    Error error;
    if (!ptx_footprint(context->modules.items, context->modules.count, kernel.function,
                       &kernel.footprint, &error) ||
        !kernel_query_facts(call->device, &kernel, &error)) {
        stop_run(call->device, ENDING_REFUSED, alloc_string(error.message));
        return NULL;
    }
    kernel.name = ptx_demangle(symbol->name);
    uint64_t limit = call->device->model->launch.shared_bytes;
    kernel.max_dynamic_shared_bytes = limit - smaller(kernel.footprint.static_shared_bytes, limit);
    return alloc_copy(&kernel, sizeof kernel);
}

LoadedKernel *modules_find_kernel(ApiCall *call, uint64_t host) {
    HostSymbol *symbol = find_symbol(call->device, host, HOST_SYMBOL_KERNEL);
    if (!symbol || !load_modules(call))
        return NULL;
    LoadedKernel **kernel = &symbol->kernels[call->context->ordinal];
    if (!*kernel)
        *kernel = make_kernel(call, symbol);
    return *kernel;
}

cudaError_t modules_find_variable(ApiCall *call, uint64_t host, FindingKind kind,
                                  Allocation **found) {
    Device *device = call->device;
    if (!load_modules(call))
        return cudaErrorInvalidPtx;
    // Host code knows a managed variable by its real address.
    const HostSymbol *symbol = find_symbol(device, host, HOST_SYMBOL_VARIABLE);
    uint64_t address = symbol ? find_address(call->context, symbol) : host;
    *found = allocations_find(&device->allocations, address);
    if (*found && (*found)->symbol && (*found)->address == address &&
        (symbol || (*found)->kind == MEMORY_MANAGED))
        return cudaSuccess;
    const char *advice = "Pass the __device__ or __constant__ variable itself: not its name in "
                         "quotes, its address or one of its elements. For a pointer from "
                         "cudaMalloc, use cudaMemcpy.";
    return report_mistake(call, (HostMistake){kind, cudaErrorInvalidSymbol, advice, NULL},
                          "The symbol given to %s is no __device__ or __constant__ variable.",
                          call->name);
}

cudaError_t serve_load_modules(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    if (!load_modules(call))
        return cudaErrorInvalidPtx;
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; !error && i < call->device->symbols.count; i++) {
        const HostSymbol *symbol = &call->device->symbols.items[i];
        if (symbol->kind == HOST_SYMBOL_MANAGED)
            error = store_u64(call, symbol->host, find_address(call->context, symbol));
    }
    return error;
}

cudaError_t serve_find_symbol(ApiCall *call, const WireFindSymbol *args) {
    Allocation *variable = NULL;
    cudaError_t error =
        modules_find_variable(call, args->symbol, FINDING_INVALID_POINTER, &variable);
    if (!error)
        error = store_u64(call, args->address_result, variable->address);
    return error ? error : store_u64(call, args->size_result, variable->size);
}
