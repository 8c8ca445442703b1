// Runs one workload in OpenCL, for Oclgrind, and prints the CPU seconds that the kernel alone took.
// It must start in the folder that holds kernels.h.
#define CL_TARGET_OPENCL_VERSION 120
#include "workload.h"

#include <CL/cl.h>
#include <time.h>

static const char *source = "#define KERNEL kernel\n"
                            "#define GLOBAL global\n"
                            "#define SHARED local\n"
                            "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n"
                            "#define ATOMIC_ADD atomic_add\n"
                            "#define THREAD_X get_local_id(0)\n"
                            "#define THREAD_Y get_local_id(1)\n"
                            "#define BLOCK_X get_group_id(0)\n"
                            "#define BLOCK_Y get_group_id(1)\n"
                            "#include \"kernels.h\"\n";

static void require(cl_int status, const char *step) {
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "OpenCL error %d when %s\n", status, step);
    exit(2);
}

int main(int count, char **arguments) {
    Workload work = workload_new(count, arguments);
    size_t bytes = (size_t)work.count * sizeof(int);
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    require(clGetPlatformIDs(1, &platform, NULL), "finding the platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding the device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "-I.", NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, work.name, NULL);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, work.in, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof work.size, &work.size);
    size_t threads[] = {work.grid[0] * work.block[0], work.grid[1] * work.block[1]};
    clock_t start = clock();
    require(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, threads, work.block, 0, NULL, NULL),
            "launching");
    require(clFinish(queue), "running");
    printf("%.4f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, work.out, 0, NULL, NULL), "reading");
    return workload_finish(&work);
}
