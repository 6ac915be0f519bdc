// Offers the kernels to ONNX Runtime, as custom operators of the domain "coref".
//
// Its wheel has no header. The C API is a table of functions that only ever grows at its end, so
// the few that are used here are named by their place in it.

#include <cpuid.h>

#include "kernels.h"

typedef void *Handle;
static void *const *api;
#define API(place, ...) ((Handle(*)(__VA_ARGS__))api[place])
#define CreateStatus API(0, int, const char *)
#define CreateCustomOpDomain API(26, const char *, Handle *)
#define CustomOpDomain_Add API(27, Handle, const void *)
#define AddCustomOpDomain API(28, Handle, Handle)
#define GetTensorMutableData API(51, Handle, void *)
#define GetDimensionsCount API(61, Handle, size_t *)
#define GetDimensions API(62, Handle, int64_t *, size_t)
#define GetTensorTypeAndShape API(65, Handle, Handle *)
#define KernelContext_GetInput API(90, Handle, size_t, Handle *)
#define KernelContext_GetOutput API(91, Handle, size_t, const int64_t *, size_t, Handle *)
#define ReleaseTensorTypeAndShapeInfo ((void (*)(Handle))api[99])
#define KernelContext_ParallelFor API(274, Handle, void (*)(void *, size_t), size_t, size_t, void *)

enum { API_VERSION = 17, FAIL = 1, FLOAT = 1, INT8 = 3, INT16 = 5, MAX_INPUTS = 7, MAX_RANK = 8 };

// A call gives an error, or NULL.
#define TRY(call) for (Handle error = (call); error;) return error

typedef struct {
    void *data;
    size_t rank, size;
    int64_t shape[MAX_RANK];
} Tensor;

static Handle read_input(Handle context, size_t number, Tensor *tensor) {
    Handle value, about;
    TRY(KernelContext_GetInput(context, number, &value));
    TRY(GetTensorTypeAndShape(value, &about));
    GetDimensionsCount(about, &tensor->rank);
    GetDimensions(about, tensor->shape, MAX_RANK);
    ReleaseTensorTypeAndShapeInfo(about);
    if (tensor->rank > MAX_RANK) return CreateStatus(FAIL, "a tensor has too many dimensions");
    tensor->size = 1;
    EACH(i, tensor->rank) tensor->size *= tensor->shape[i];
    return GetTensorMutableData(value, &tensor->data);
}

static Handle make_output(Handle context, const Tensor *like, float **data) {
    Handle value;
    TRY(KernelContext_GetOutput(context, 0, like->shape, like->rank, &value));
    return GetTensorMutableData(value, data);
}

typedef struct {
    int (*job)(const void *, size_t);
    const void *arguments;
    _Atomic int failed;
} Work;

static void do_job(void *data, size_t number) {
    Work *work = data;
    if (!work->job(work->arguments, number)) work->failed = 1;
}

static Handle share_out(Handle context, Work work, size_t jobs) {
    TRY(KernelContext_ParallelFor(context, do_job, jobs, 0, &work));
    return work.failed ? CreateStatus(FAIL, "out of memory") : NULL;
}

static Handle linear(Handle context, Tensor *in) {
    Linear map = {in[0].data, in[1].data, in[2].data, in[3].data, in[4].data, in[5].data,
                  in[6].data, .rows = in[0].size / in[1].size, .depth = in[1].size,
                  .width = in[6].size};
    if (in->shape[in->rank - 1] != (int64_t)map.depth)
        return CreateStatus(FAIL, "the input does not fit the weights");
    in->shape[in->rank - 1] = map.width;
    TRY(make_output(context, in, &map.output));
    return share_out(context, (Work){linear_job, &map, 0}, parts(map.rows, LINEAR_JOB_ROWS));
}

static Handle attention(Handle context, Tensor *in) {
    Attention job = {in[0].data, in[1].data, in[2].data, .scale = *(float *)in[3].data,
                     .length = in->shape[1], .heads = in->shape[2], .size = in->shape[3]};
    if (in->rank != 4 || in->shape[0] != 1 || in[1].size != in->size || in[2].size != in->size)
        return CreateStatus(FAIL, "queries, keys and values must be of one text, and of one shape");
    TRY(make_output(context, in, &job.output));
    return share_out(context, (Work){attention_job, &job, 0}, job.heads);
}

static Handle gelu(Handle context, Tensor *in) {
    Gelu job = {in->data, .count = in->size};
    TRY(make_output(context, in, &job.output));
    return share_out(context, (Work){gelu_job, &job, 0}, parts(job.count, GELU_JOB_SIZE));
}

// OrtCustomOp as of API_VERSION, and then what tells our operators apart.
typedef struct {
    uint32_t version;
    void *CreateKernel, *GetName, *GetExecutionProviderType, *GetInputType, *GetInputTypeCount,
        *GetOutputType, *GetOutputTypeCount, *KernelCompute, *KernelDestroy,
        *GetInputCharacteristic, *GetOutputCharacteristic, *GetInputMemoryType, *variadic[4],
        *CreateKernelV2, *KernelComputeV2, *InferOutputShapeFn, *GetStartVersion, *GetEndVersion;
    const char *name;
    Handle (*run)(Handle context, Tensor *inputs);
    size_t inputs;
    int types[MAX_INPUTS];
} Operator;

static const char *name(const Operator *own) { return own->name; }
static int input_type(const Operator *own, size_t number) { return own->types[number]; }
static size_t input_count(const Operator *own) { return own->inputs; }
static int output_type(const Operator *own, size_t number) { return FLOAT; }
static size_t output_count(const Operator *own) { return 1; }
static const char *on_the_cpu(const Operator *own) { return NULL; }
static int by_default(const Operator *own, size_t number) { return 0; }
static void destroy(Operator *own) {}

// Nothing is kept between calls, so an operator is its own kernel.
static Handle create(Operator *own, Handle api, Handle about, Operator **kernel) {
    *kernel = own;
    return NULL;
}

static Handle compute(const Operator *own, Handle context) {
    Tensor inputs[MAX_INPUTS];
    EACH(i, own->inputs) TRY(read_input(context, i, inputs + i));
    return own->run(context, inputs);
}

#define OPERATOR(...)                                                                         \
    {API_VERSION, NULL, name, on_the_cpu, input_type, input_count, output_type, output_count, \
     NULL, destroy, by_default, by_default, by_default, {NULL}, create, compute, NULL, NULL,  \
     NULL, __VA_ARGS__}

static const Operator OPERATORS[] = {
    OPERATOR("Linear", linear, 7, {FLOAT, FLOAT, FLOAT, INT8, INT16, FLOAT, FLOAT}),
    OPERATOR("Attention", attention, 4, {FLOAT, FLOAT, FLOAT, FLOAT}),
    OPERATOR("Gelu", gelu, 1, {FLOAT}),
};

// ONNX Runtime calls this for each session. The domain must outlive that, and is never freed.
Handle RegisterCustomOps(Handle options, void *const *(*const *get_api)(uint32_t)) {
    api = (*get_api)(API_VERSION);
    Handle domain;
    TRY(CreateCustomOpDomain("coref", &domain));
    EACH(i, sizeof OPERATORS / sizeof *OPERATORS) TRY(CustomOpDomain_Add(domain, OPERATORS + i));
    return AddCustomOpDomain(options, domain);
}

int can_run(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

// With VNNI or wider vectors, ONNX Runtime's own kernels do as much in fewer instructions.
int has_better(void) {
    unsigned features = 0, unused;
    __get_cpuid_count(7, 1, &features, &unused, &unused, &unused);
    return __builtin_cpu_supports("avx512bw") || features >> 4 & 1;  // AVX-VNNI
}
