<abi-corpus version='2.1' soname='libredpoll_tasks.so'>
  <elf-function-symbols>
    <elf-symbol name='rp_kind_name' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_cancel' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_context_length' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_destroy' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_detokenize' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_from_buffer' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_next' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_open' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_reset' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_start' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_llm_tokenize' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_similarity' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_add_sound' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_answer' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_answer_count' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_destroy' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_draw' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_error_cause' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_from_buffer' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_input_medium' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_next_window' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_open' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_output' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_reset' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_resize' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_run' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_runner' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_set_picture' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_set_tensor' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_set_text' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_task_summarize' version='REDPOLL_TASKS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='generate.c' language='LANG_C11'>
    <enum-decl name='rp_status' id='eba67dc1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_OK' value='0'/>
      <enumerator name='RP_INVALID' value='1'/>
      <enumerator name='RP_UNSUPPORTED' value='2'/>
      <enumerator name='RP_OUT_OF_MEMORY' value='3'/>
      <enumerator name='RP_SYSTEM_ERROR' value='4'/>
      <enumerator name='RP_NOT_YET' value='5'/>
      <enumerator name='RP_CANCELLED' value='6'/>
    </enum-decl>
    <typedef-decl name='rp_llm' type-id='a99b25f7' id='2629b9da'/>
    <typedef-decl name='rp_status' type-id='eba67dc1' id='cef15525'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <pointer-type-def type-id='2629b9da' size-in-bits='64' id='c7c2585f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='rp_llm_next' mangled-name='rp_llm_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_next@@REDPOLL_TASKS_1'>
      <parameter type-id='c7c2585f'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_llm_cancel' mangled-name='rp_llm_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_cancel@@REDPOLL_TASKS_1'>
      <parameter type-id='c7c2585f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_llm_reset' mangled-name='rp_llm_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_reset@@REDPOLL_TASKS_1'>
      <parameter type-id='c7c2585f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='rp_llm' is-struct='yes' visibility='default' is-declaration-only='yes' id='a99b25f7'/>
  </abi-instr>
  <abi-instr address-size='64' path='llm.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <enum-decl name='rp_attr_kind' id='64df1fab'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_ATTR_BOOL' value='0'/>
      <enumerator name='RP_ATTR_INT' value='1'/>
      <enumerator name='RP_ATTR_FLOAT' value='2'/>
      <enumerator name='RP_ATTR_STRING' value='3'/>
      <enumerator name='RP_ATTR_TYPE' value='4'/>
    </enum-decl>
    <enum-decl name='rp_backend_choice' id='0d00b9ad'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_BACKEND_DEFAULT' value='0'/>
      <enumerator name='RP_BACKEND_CPU' value='1'/>
      <enumerator name='RP_BACKEND_OPENCL' value='2'/>
      <enumerator name='RP_BACKEND_OPENCL_ONLY' value='3'/>
      <enumerator name='RP_BACKEND_OPENCL_PREVIEW' value='4'/>
      <enumerator name='RP_BACKEND_GPU' value='5'/>
      <enumerator name='RP_BACKEND_GPU_ONLY' value='6'/>
      <enumerator name='RP_BACKEND_CUDA' value='7'/>
      <enumerator name='RP_BACKEND_CUDA_ONLY' value='8'/>
    </enum-decl>
    <enum-decl name='rp_type' id='7c62b52f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_FLOAT32' value='0'/>
      <enumerator name='RP_FLOAT16' value='1'/>
      <enumerator name='RP_INT32' value='2'/>
      <enumerator name='RP_UINT8' value='3'/>
      <enumerator name='RP_INT64' value='4'/>
      <enumerator name='RP_STRING' value='5'/>
      <enumerator name='RP_BOOL' value='6'/>
      <enumerator name='RP_INT16' value='7'/>
      <enumerator name='RP_COMPLEX64' value='8'/>
      <enumerator name='RP_INT8' value='9'/>
      <enumerator name='RP_FLOAT64' value='10'/>
      <enumerator name='RP_COMPLEX128' value='11'/>
      <enumerator name='RP_UINT64' value='12'/>
      <enumerator name='RP_RESOURCE' value='13'/>
      <enumerator name='RP_VARIANT' value='14'/>
      <enumerator name='RP_UINT32' value='15'/>
      <enumerator name='RP_UINT16' value='16'/>
      <enumerator name='RP_INT4' value='17'/>
      <enumerator name='RP_BFLOAT16' value='18'/>
      <enumerator name='RP_INT2' value='19'/>
      <enumerator name='RP_UINT4' value='20'/>
      <enumerator name='RP_FLOAT8_E4M3FN' value='21'/>
      <enumerator name='RP_FLOAT8_E5M2' value='22'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='3ff5601b' size-in-bits='384' id='79b5c035'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc'/>
    </array-type-def>
    <class-decl name='rp_limits' size-in-bits='512' is-struct='yes' visibility='default' id='8d9e6af8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='milliseconds' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tensors' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='nodes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='rank' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='nesting' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='folder' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_llm_options' size-in-bits='384' is-struct='yes' visibility='default' id='20536886'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='interpreter' type-id='892d5127' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='limits' type-id='5268ed67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='chat_template' type-id='188e31b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='context_length' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_op' size-in-bits='704' is-struct='yes' visibility='default' id='3a91fdaf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='attrs' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='inputs' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='outputs' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_stateful' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='state_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='init' type-id='82cbc4e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='infer' type-id='82cbc4e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='invoke' type-id='82cbc4e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_op_context' size-in-bits='320' is-struct='yes' visibility='default' id='ba00a363'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='host' type-id='df4740fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='inputs' type-id='05c907ab' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='outputs' type-id='05c907ab' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='input_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='output_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_op_host' size-in-bits='576' is-struct='yes' visibility='default' id='b5d754c2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fail' type-id='1a06c273' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='attr' type-id='1a2246f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='raw_options' type-id='d6fa87b8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='allocate' type-id='68b35ab2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='set_output' type-id='6128c350' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='allocate_output' type-id='4a5e0706' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='write_strings' type-id='d3ecef27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='must_stop' type-id='9a1b1b75' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_options' size-in-bits='640' is-struct='yes' visibility='default' id='821b16b6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='threads' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='profile' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='104'>
        <var-decl name='keep_tensors' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ops' type-id='2f70cdc5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='op_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='plugins' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='plugin_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='backend' type-id='9633f869' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='allow_float16' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='424'>
        <var-decl name='plain' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='weight_cache' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='skips_masked_keys' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='checkpoint_folder' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_quantization' size-in-bits='448' is-struct='yes' visibility='default' id='84b6da91'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='axis' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='block_size' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scales' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='zero_points' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='block_scales' type-id='ed1a9d10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='block_zero_points' type-id='ed1a9d10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='block_shape' type-id='1f526493' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_shape' size-in-bits='416' is-struct='yes' visibility='default' id='7819b05d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rank' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='dims' type-id='79b5c035' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_string' size-in-bits='128' is-struct='yes' visibility='default' id='7225d851'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_tensor' size-in-bits='832' is-struct='yes' visibility='default' id='9af21971'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='8fede16b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='shape' type-id='ff817f9c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='zero_point' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='quantization' type-id='2dfd0580' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='is_constant' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='rp_attr_kind' type-id='64df1fab' id='5695b337'/>
    <typedef-decl name='rp_backend_choice' type-id='0d00b9ad' id='9633f869'/>
    <typedef-decl name='rp_limits' type-id='8d9e6af8' id='530cc527'/>
    <typedef-decl name='rp_llm_options' type-id='20536886' id='26f6fb7b'/>
    <typedef-decl name='rp_op_context' type-id='ba00a363' id='5d86ec70'/>
    <typedef-decl name='rp_op_host' type-id='b5d754c2' id='a67644e3'/>
    <typedef-decl name='rp_options' type-id='821b16b6' id='2075ea67'/>
    <typedef-decl name='rp_quantization' type-id='84b6da91' id='0d71783a'/>
    <typedef-decl name='rp_shape' type-id='7819b05d' id='ff817f9c'/>
    <typedef-decl name='rp_string' type-id='7225d851' id='188e31b6'/>
    <typedef-decl name='rp_tensor' type-id='9af21971' id='b63604ea'/>
    <typedef-decl name='rp_type' type-id='7c62b52f' id='8fede16b'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='73b336a9' size-in-bits='64' id='9a1b1b75'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <pointer-type-def type-id='1f526493' size-in-bits='64' id='07b48f3b'/>
    <qualified-type-def type-id='530cc527' const='yes' id='c25b1977'/>
    <pointer-type-def type-id='c25b1977' size-in-bits='64' id='5268ed67'/>
    <qualified-type-def type-id='2629b9da' const='yes' id='d452be0a'/>
    <pointer-type-def type-id='d452be0a' size-in-bits='64' id='5e414c60'/>
    <qualified-type-def type-id='26f6fb7b' const='yes' id='1dd49bab'/>
    <pointer-type-def type-id='1dd49bab' size-in-bits='64' id='76b0cc13'/>
    <qualified-type-def type-id='3a91fdaf' const='yes' id='52a346fc'/>
    <pointer-type-def type-id='52a346fc' size-in-bits='64' id='ed0882e2'/>
    <qualified-type-def type-id='ed0882e2' const='yes' id='dd00ea6d'/>
    <pointer-type-def type-id='dd00ea6d' size-in-bits='64' id='2f70cdc5'/>
    <qualified-type-def type-id='5d86ec70' const='yes' id='e7a93520'/>
    <pointer-type-def type-id='e7a93520' size-in-bits='64' id='b95e7ebe'/>
    <qualified-type-def type-id='a67644e3' const='yes' id='ad5b03d3'/>
    <pointer-type-def type-id='ad5b03d3' size-in-bits='64' id='df4740fb'/>
    <qualified-type-def type-id='2075ea67' const='yes' id='9ec27eb7'/>
    <pointer-type-def type-id='9ec27eb7' size-in-bits='64' id='892d5127'/>
    <qualified-type-def type-id='0d71783a' const='yes' id='e7a854aa'/>
    <pointer-type-def type-id='e7a854aa' size-in-bits='64' id='2dfd0580'/>
    <qualified-type-def type-id='ff817f9c' const='yes' id='f67c654c'/>
    <pointer-type-def type-id='f67c654c' size-in-bits='64' id='6bd39f92'/>
    <qualified-type-def type-id='188e31b6' const='yes' id='d8898a26'/>
    <pointer-type-def type-id='d8898a26' size-in-bits='64' id='ec8450e4'/>
    <qualified-type-def type-id='9af21971' const='yes' id='a695589a'/>
    <qualified-type-def type-id='b63604ea' const='yes' id='a695589b'/>
    <pointer-type-def type-id='a695589a' size-in-bits='64' id='ed1a9d10'/>
    <pointer-type-def type-id='a695589b' size-in-bits='64' id='ed1a9d11'/>
    <qualified-type-def type-id='ed1a9d11' const='yes' id='f9f510a3'/>
    <pointer-type-def type-id='f9f510a3' size-in-bits='64' id='05c907ab'/>
    <pointer-type-def type-id='c7c2585f' size-in-bits='64' id='ebf1402f'/>
    <pointer-type-def type-id='5d86ec70' size-in-bits='64' id='6f636513'/>
    <pointer-type-def type-id='188e31b6' size-in-bits='64' id='677b6779'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='2de8a14e' size-in-bits='64' id='82cbc4e8'/>
    <pointer-type-def type-id='367c0aa5' size-in-bits='64' id='1a2246f9'/>
    <pointer-type-def type-id='63fadb4c' size-in-bits='64' id='4a5e0706'/>
    <pointer-type-def type-id='f98ef51b' size-in-bits='64' id='d3ecef27'/>
    <pointer-type-def type-id='bf18b10e' size-in-bits='64' id='6128c350'/>
    <pointer-type-def type-id='8e444147' size-in-bits='64' id='1a06c273'/>
    <pointer-type-def type-id='5f37a36e' size-in-bits='64' id='d6fa87b8'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='8f750518' size-in-bits='64' id='68b35ab2'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <function-decl name='rp_llm_open' mangled-name='rp_llm_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_open@@REDPOLL_TASKS_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='76b0cc13'/>
      <parameter type-id='ebf1402f'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_llm_from_buffer' mangled-name='rp_llm_from_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_from_buffer@@REDPOLL_TASKS_1'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='76b0cc13'/>
      <parameter type-id='ebf1402f'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_llm_destroy' mangled-name='rp_llm_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_destroy@@REDPOLL_TASKS_1'>
      <parameter type-id='c7c2585f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_llm_context_length' mangled-name='rp_llm_context_length' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_context_length@@REDPOLL_TASKS_1'>
      <parameter type-id='5e414c60'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='rp_llm_tokenize' mangled-name='rp_llm_tokenize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_tokenize@@REDPOLL_TASKS_1'>
      <parameter type-id='c7c2585f'/>
      <parameter type-id='188e31b6'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='07b48f3b'/>
      <parameter type-id='78c01427'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_llm_detokenize' mangled-name='rp_llm_detokenize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_detokenize@@REDPOLL_TASKS_1'>
      <parameter type-id='c7c2585f'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='677b6779'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-type size-in-bits='64' id='73b336a9'>
      <parameter type-id='b95e7ebe'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='5f37a36e'>
      <parameter type-id='6f636513'/>
      <return type-id='188e31b6'/>
    </function-type>
    <function-type size-in-bits='64' id='2de8a14e'>
      <parameter type-id='6f636513'/>
      <return type-id='cef15525'/>
    </function-type>
    <function-type size-in-bits='64' id='367c0aa5'>
      <parameter type-id='6f636513'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5695b337'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='cef15525'/>
    </function-type>
    <function-type size-in-bits='64' id='8e444147'>
      <parameter type-id='6f636513'/>
      <parameter type-id='cef15525'/>
      <parameter type-id='80f4b756'/>
      <return type-id='cef15525'/>
    </function-type>
    <function-type size-in-bits='64' id='63fadb4c'>
      <parameter type-id='6f636513'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='6bd39f92'/>
      <return type-id='cef15525'/>
    </function-type>
    <function-type size-in-bits='64' id='f98ef51b'>
      <parameter type-id='6f636513'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='6bd39f92'/>
      <parameter type-id='ec8450e4'/>
      <return type-id='cef15525'/>
    </function-type>
    <function-type size-in-bits='64' id='bf18b10e'>
      <parameter type-id='6f636513'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='8fede16b'/>
      <parameter type-id='6bd39f92'/>
      <return type-id='cef15525'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8f750518'>
      <parameter type-id='6f636513'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='request.c' language='LANG_C11'>
    <enum-decl name='rp_finish' id='6a4e9210'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_FINISH_NONE' value='0'/>
      <enumerator name='RP_FINISH_STOP' value='1'/>
      <enumerator name='RP_FINISH_LENGTH' value='2'/>
      <enumerator name='RP_FINISH_CONTEXT_FULL' value='3'/>
      <enumerator name='RP_FINISH_CANCELLED' value='4'/>
    </enum-decl>
    <class-decl name='rp_message' size-in-bits='192' is-struct='yes' visibility='default' id='4cc887df'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='role' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='188e31b6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_reply' size-in-bits='768' is-struct='yes' visibility='default' id='574117dc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='188e31b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='piece' type-id='188e31b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='finish' type-id='f25f741c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='last' type-id='4614d7df' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='alternatives' type-id='ef7ee75f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='alternative_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='prompt' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='prompt_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='cached_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='generated_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_request' size-in-bits='960' is-struct='yes' visibility='default' id='37c00f19'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='messages' type-id='f67a94e0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='message_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='text' type-id='188e31b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='tokens' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='token_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='variables' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='max_tokens' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='stops' type-id='ec8450e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='stop_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='ignores_end' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='712'>
        <var-decl name='has_temperature' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='720'>
        <var-decl name='has_seed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='temperature' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='top_k' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='top_p' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='wants_log_probabilities' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='alternative_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_scored_token' size-in-bits='64' is-struct='yes' visibility='default' id='4d573fd4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='token' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='log_probability' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='rp_finish' type-id='6a4e9210' id='f25f741c'/>
    <typedef-decl name='rp_message' type-id='4cc887df' id='9e5f3a9a'/>
    <typedef-decl name='rp_reply' type-id='574117dc' id='a8b57095'/>
    <typedef-decl name='rp_request' type-id='37c00f19' id='d927120c'/>
    <typedef-decl name='rp_scored_token' type-id='4d573fd4' id='4614d7df'/>
    <qualified-type-def type-id='9e5f3a9a' const='yes' id='e443a38a'/>
    <pointer-type-def type-id='e443a38a' size-in-bits='64' id='f67a94e0'/>
    <qualified-type-def type-id='a8b57095' const='yes' id='5faad365'/>
    <pointer-type-def type-id='5faad365' size-in-bits='64' id='e8eaa55d'/>
    <pointer-type-def type-id='e8eaa55d' size-in-bits='64' id='20627a55'/>
    <qualified-type-def type-id='d927120c' const='yes' id='7dcfb9dc'/>
    <pointer-type-def type-id='7dcfb9dc' size-in-bits='64' id='0401be42'/>
    <qualified-type-def type-id='4614d7df' const='yes' id='602f52af'/>
    <pointer-type-def type-id='602f52af' size-in-bits='64' id='ef7ee75f'/>
    <function-decl name='rp_llm_start' mangled-name='rp_llm_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_llm_start@@REDPOLL_TASKS_1'>
      <parameter type-id='c7c2585f'/>
      <parameter type-id='0401be42'/>
      <parameter type-id='20627a55'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='draw.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='rp_pixel_format' id='38123215'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_RGB' value='0'/>
      <enumerator name='RP_BGR' value='1'/>
      <enumerator name='RP_RGBX' value='2'/>
      <enumerator name='RP_BGRX' value='3'/>
      <enumerator name='RP_GREY' value='4'/>
    </enum-decl>
    <class-decl name='rp_picture' size-in-bits='384' is-struct='yes' visibility='default' id='0392e64a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pixels' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='width' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='height' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='row_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='format' type-id='e536fd69' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='is_frame' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='rp_picture' type-id='0392e64a' id='972c9ccb'/>
    <typedef-decl name='rp_pixel_format' type-id='38123215' id='e536fd69'/>
    <typedef-decl name='rp_task' type-id='0bb0812d' id='59e03372'/>
    <typedef-decl name='rp_typesetter' type-id='24a3e989' id='d7785bcc'/>
    <qualified-type-def type-id='972c9ccb' const='yes' id='72c73ffb'/>
    <pointer-type-def type-id='72c73ffb' size-in-bits='64' id='80a97603'/>
    <pointer-type-def type-id='972c9ccb' size-in-bits='64' id='a147a678'/>
    <pointer-type-def type-id='59e03372' size-in-bits='64' id='780fdc0d'/>
    <pointer-type-def type-id='d7785bcc' size-in-bits='64' id='2ccf290b'/>
    <function-decl name='rp_task_draw' mangled-name='rp_task_draw' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_draw@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <parameter type-id='80a97603'/>
      <parameter type-id='2ccf290b'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='cef15525'/>
    </function-decl>
    <class-decl name='rp_task' is-struct='yes' visibility='default' is-declaration-only='yes' id='0bb0812d'/>
    <function-type size-in-bits='64' id='24a3e989'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='a147a678'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='inputs.c' language='LANG_C11'>
    <enum-decl name='rp_medium' id='fde87db8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_MEDIUM_TENSOR' value='0'/>
      <enumerator name='RP_MEDIUM_PICTURE' value='1'/>
      <enumerator name='RP_MEDIUM_SOUND' value='2'/>
      <enumerator name='RP_MEDIUM_TEXT' value='3'/>
    </enum-decl>
    <typedef-decl name='rp_medium' type-id='fde87db8' id='bec94c8c'/>
    <qualified-type-def type-id='59e03372' const='yes' id='0de18102'/>
    <pointer-type-def type-id='0de18102' size-in-bits='64' id='01fe51f8'/>
    <function-decl name='rp_task_input_medium' mangled-name='rp_task_input_medium' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_input_medium@@REDPOLL_TASKS_1'>
      <parameter type-id='01fe51f8'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='bec94c8c'/>
    </function-decl>
    <function-decl name='rp_task_resize' mangled-name='rp_task_resize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_resize@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='6bd39f92'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='picture.c' language='LANG_C11'>
    <function-decl name='rp_task_set_picture' mangled-name='rp_task_set_picture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_set_picture@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80a97603'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sound.c' language='LANG_C11'>
    <class-decl name='rp_sound' size-in-bits='320' is-struct='yes' visibility='default' id='cd859f07'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='frames' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='channels' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='sample_rate' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='has_more' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='is_live' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='rp_sound' type-id='cd859f07' id='9cc8eab2'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <qualified-type-def type-id='9cc8eab2' const='yes' id='70e9eba2'/>
    <pointer-type-def type-id='70e9eba2' size-in-bits='64' id='483dc718'/>
    <function-decl name='rp_task_add_sound' mangled-name='rp_task_add_sound' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_add_sound@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='483dc718'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_task_next_window' mangled-name='rp_task_next_window' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_next_window@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tensor.c' language='LANG_C11'>
    <function-decl name='rp_task_set_tensor' mangled-name='rp_task_set_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_set_tensor@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='8fede16b'/>
      <parameter type-id='6bd39f92'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='text.c' language='LANG_C11'>
    <function-decl name='rp_task_set_text' mangled-name='rp_task_set_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_set_text@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='188e31b6'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='open.c' language='LANG_C11'>
    <enum-decl name='rp_kind' id='4fe2cd3d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_KIND_ANY' value='0'/>
      <enumerator name='RP_KIND_TENSOR' value='1'/>
      <enumerator name='RP_KIND_CLASSES' value='2'/>
      <enumerator name='RP_KIND_DETECTIONS' value='3'/>
      <enumerator name='RP_KIND_MASK' value='4'/>
      <enumerator name='RP_KIND_LANDMARKS' value='5'/>
      <enumerator name='RP_KIND_EMBEDDING' value='6'/>
      <enumerator name='RP_KIND_PICTURE' value='7'/>
    </enum-decl>
    <enum-decl name='rp_spelling' id='f2973d95'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_SPELL_FIELDS' value='0'/>
      <enumerator name='RP_SPELL_FLAGS' value='1'/>
      <enumerator name='RP_SPELL_CAMEL_CASE' value='2'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='a6c45d85' size-in-bits='64' id='83214edf'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a6c45d85' size-in-bits='128' id='87305fb5'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <class-decl name='rp_task_options' size-in-bits='1600' is-struct='yes' visibility='default' id='58bec8d8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='interpreter' type-id='892d5127' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='limits' type-id='5268ed67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='signature' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='kind' type-id='acf8a619' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='labels' type-id='188e31b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='vocabulary' type-id='188e31b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='labels_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='vocabulary_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='locale' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='mean_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='std_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='mean' type-id='87305fb5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='std' type-id='87305fb5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='width' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1120'>
        <var-decl name='height' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='sample_rate' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1184'>
        <var-decl name='top' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='has_threshold' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1248'>
        <var-decl name='threshold' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='output_range' type-id='83214edf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='no_blendshapes' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1352'>
        <var-decl name='confidences' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1360'>
        <var-decl name='keep_outputs' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1368'>
        <var-decl name='guess' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='note' type-id='f30b7aa7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='spelling' type-id='9e7cfa89' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='rp_kind' type-id='4fe2cd3d' id='acf8a619'/>
    <typedef-decl name='rp_runner' type-id='43573462' id='bcf19279'/>
    <typedef-decl name='rp_spelling' type-id='f2973d95' id='9e7cfa89'/>
    <typedef-decl name='rp_task_options' type-id='58bec8d8' id='e6e87523'/>
    <qualified-type-def type-id='e6e87523' const='yes' id='714e6d33'/>
    <pointer-type-def type-id='714e6d33' size-in-bits='64' id='7775be5b'/>
    <pointer-type-def type-id='bcf19279' size-in-bits='64' id='e652bd10'/>
    <pointer-type-def type-id='780fdc0d' size-in-bits='64' id='27f79165'/>
    <pointer-type-def type-id='b3738d83' size-in-bits='64' id='f30b7aa7'/>
    <class-decl name='rp_runner' is-struct='yes' visibility='default' is-declaration-only='yes' id='43573462'/>
    <function-decl name='rp_task_open' mangled-name='rp_task_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_open@@REDPOLL_TASKS_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7775be5b'/>
      <parameter type-id='27f79165'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_task_from_buffer' mangled-name='rp_task_from_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_from_buffer@@REDPOLL_TASKS_1'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7775be5b'/>
      <parameter type-id='27f79165'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_task_destroy' mangled-name='rp_task_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_destroy@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_task_runner' mangled-name='rp_task_runner' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_runner@@REDPOLL_TASKS_1'>
      <parameter type-id='01fe51f8'/>
      <return type-id='e652bd10'/>
    </function-decl>
    <function-type size-in-bits='64' id='b3738d83'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='options.c' language='LANG_C11'>
    <enum-decl name='rp_cause' id='93d20a6e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_CAUSE_MODEL' value='0'/>
      <enumerator name='RP_CAUSE_OPTION' value='1'/>
      <enumerator name='RP_CAUSE_INPUT' value='2'/>
      <enumerator name='RP_CAUSE_RUN' value='3'/>
    </enum-decl>
    <typedef-decl name='rp_cause' type-id='93d20a6e' id='6ca4c0d2'/>
    <function-decl name='rp_task_error_cause' mangled-name='rp_task_error_cause' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_error_cause@@REDPOLL_TASKS_1'>
      <return type-id='6ca4c0d2'/>
    </function-decl>
    <function-decl name='rp_kind_name' mangled-name='rp_kind_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_kind_name@@REDPOLL_TASKS_1'>
      <parameter type-id='acf8a619'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='embedding.c' language='LANG_C11'>
    <function-decl name='rp_similarity' mangled-name='rp_similarity' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_similarity@@REDPOLL_TASKS_1'>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a6c45d85'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='summary.c' language='LANG_C11'>
    <function-decl name='rp_task_summarize' mangled-name='rp_task_summarize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_summarize@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='run.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='2448a865' size-in-bits='64' id='5bc2d33f'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='128' id='2020bac4'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <class-decl name='rp_answer' size-in-bits='1088' is-struct='yes' visibility='default' id='dffa7dc2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='acf8a619' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='tensor' type-id='ed1a9d11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='results' type-id='d8ed6e1b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='rows' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='windows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='duration' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='edge_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='edges' type-id='88b24a0f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='width' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='height' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='classes' type-id='1b7d11c6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='confidences' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='pixels' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='embedding' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='length' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_point' size-in-bits='128' is-struct='yes' visibility='default' id='a3596f7e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='z' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='score' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_result' size-in-bits='960' is-struct='yes' visibility='default' id='deb33551'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='row' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='class_index' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='label' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='score' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='box' type-id='87305fb5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='point_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='points' type-id='acc44553' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='world_points' type-id='acc44553' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='blendshape_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='blendshape_names' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='blendshapes' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='mask' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='mask_box' type-id='2020bac4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='peak' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='peak_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint16_t' type-id='f0981eec' id='253c2d2a'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='rp_answer' type-id='dffa7dc2' id='9bd8ba15'/>
    <typedef-decl name='rp_point' type-id='a3596f7e' id='bd1c853b'/>
    <typedef-decl name='rp_result' type-id='deb33551' id='313d727a'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
    <qualified-type-def type-id='95e97e5e' const='yes' id='2448a865'/>
    <pointer-type-def type-id='5bc2d33f' size-in-bits='64' id='88b24a0f'/>
    <qualified-type-def type-id='9bd8ba15' const='yes' id='5b42a305'/>
    <pointer-type-def type-id='5b42a305' size-in-bits='64' id='d8e6e2fd'/>
    <qualified-type-def type-id='bd1c853b' const='yes' id='2ad4056b'/>
    <pointer-type-def type-id='2ad4056b' size-in-bits='64' id='acc44553'/>
    <qualified-type-def type-id='313d727a' const='yes' id='1a1e6a4a'/>
    <pointer-type-def type-id='1a1e6a4a' size-in-bits='64' id='7de17520'/>
    <qualified-type-def type-id='7de17520' const='yes' id='1874d673'/>
    <pointer-type-def type-id='1874d673' size-in-bits='64' id='d8ed6e1b'/>
    <qualified-type-def type-id='149c6638' const='yes' id='b01a5ac8'/>
    <pointer-type-def type-id='b01a5ac8' size-in-bits='64' id='1b7d11c6'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <function-decl name='rp_task_run' mangled-name='rp_task_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_run@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_task_reset' mangled-name='rp_task_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_reset@@REDPOLL_TASKS_1'>
      <parameter type-id='780fdc0d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_task_answer_count' mangled-name='rp_task_answer_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_answer_count@@REDPOLL_TASKS_1'>
      <parameter type-id='01fe51f8'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='rp_task_answer' mangled-name='rp_task_answer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_answer@@REDPOLL_TASKS_1'>
      <parameter type-id='01fe51f8'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='d8e6e2fd'/>
    </function-decl>
    <function-decl name='rp_task_output' mangled-name='rp_task_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_task_output@@REDPOLL_TASKS_1'>
      <parameter type-id='01fe51f8'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='ed1a9d11'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
