/* The files of kernels/ without their comments, which the build embeds. */
#ifndef RP_GPU_SOURCES_H
#define RP_GPU_SOURCES_H

extern const char rp_source_arguments[], rp_source_prelude_cuda[], rp_source_prelude_opencl[],
    rp_source_common[], rp_source_attention[], rp_source_gemm_direct[], rp_source_gemm_terms[],
    rp_source_gemm_tiled[], rp_source_gemm_words[], rp_source_gemv[], rp_source_image[],
    rp_source_lstm_cell[], rp_source_map[], rp_source_move[], rp_source_reduce[], rp_source_rope[],
    rp_source_row[], rp_source_team[], rp_source_typed_map[];

#endif
