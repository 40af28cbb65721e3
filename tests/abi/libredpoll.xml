<abi-corpus version='2.1' soname='libredpoll.so'>
  <elf-function-symbols>
    <elf-symbol name='rp_count_processors' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_device_buffer_address' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_device_buffer_create' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_device_buffer_read' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_device_buffer_release' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_device_buffer_write' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_error_message' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_cancel' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_count_variables' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_create' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_destroy' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_device' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_isa' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_reset' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_runner' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_set_poll' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_set_variable' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_interpreter_variable' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_check_file' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_contents' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_from_buffer' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_from_buffer_within' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_metadata' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_metadata_name' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_node' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_open' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_open_part' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_open_within' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_release' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_signature' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_signature_count' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_signature_name' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_subgraph' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_subgraph_count' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_model_tensor' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_bind' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_bind_device' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_drop_output' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_has_state' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_input' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_input_count' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_input_name' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_invoke' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_nodes' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_observe' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_output' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_output_count' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_output_name' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_prepare' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_profile' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_reset_variables' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_resize' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_set_input' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_set_length' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_set_strings' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_shape' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_tensor' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_runner_working_bytes' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_set_error_message' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_type_name' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='rp_version' version='REDPOLL_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='calls.c' language='LANG_C11'>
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
    <typedef-decl name='rp_runner' type-id='43573462' id='bcf19279'/>
    <typedef-decl name='rp_status' type-id='eba67dc1' id='cef15525'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <pointer-type-def type-id='bcf19279' size-in-bits='64' id='e652bd10'/>
    <function-decl name='rp_runner_prepare' mangled-name='rp_runner_prepare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_prepare@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_invoke' mangled-name='rp_runner_invoke' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_invoke@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <return type-id='cef15525'/>
    </function-decl>
    <class-decl name='rp_runner' is-struct='yes' visibility='default' is-declaration-only='yes' id='43573462'/>
  </abi-instr>
  <abi-instr address-size='64' path='description.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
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
    <class-decl name='rp_stored_graph' size-in-bits='448' is-struct='yes' visibility='default' id='67f3c9fc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='tensor_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='node_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='inputs' type-id='0f884a37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='outputs' type-id='0f884a37' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_stored_node' size-in-bits='576' is-struct='yes' visibility='default' id='bde72164'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='op' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='version' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='is_custom' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='168'>
        <var-decl name='is_built_in' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='inputs' type-id='0f884a37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='outputs' type-id='0f884a37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='custom_options' type-id='188e31b6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_stored_signature' size-in-bits='512' is-struct='yes' visibility='default' id='38dc3872'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='subgraph' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='inputs' type-id='0f884a37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='outputs' type-id='0f884a37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='input_names' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='output_names' type-id='13956559' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_stored_tensor' size-in-bits='576' is-struct='yes' visibility='default' id='2bfd9ca1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='view' type-id='ed1a9d11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape_signature' type-id='ff817f9c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='is_variable' type-id='c894953d' visibility='default'/>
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
    <class-decl name='rp_tensor_list' size-in-bits='128' is-struct='yes' visibility='default' id='cdceb0a6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='numbers' type-id='1f526493' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='rp_model' type-id='2e9ad835' id='f82e3790'/>
    <typedef-decl name='rp_quantization' type-id='84b6da91' id='0d71783a'/>
    <typedef-decl name='rp_shape' type-id='7819b05d' id='ff817f9c'/>
    <typedef-decl name='rp_stored_graph' type-id='67f3c9fc' id='2978cd07'/>
    <typedef-decl name='rp_stored_node' type-id='bde72164' id='967d7acd'/>
    <typedef-decl name='rp_stored_signature' type-id='38dc3872' id='077d662d'/>
    <typedef-decl name='rp_stored_tensor' type-id='2bfd9ca1' id='a924dee4'/>
    <typedef-decl name='rp_string' type-id='7225d851' id='188e31b6'/>
    <typedef-decl name='rp_tensor' type-id='9af21971' id='b63604ea'/>
    <typedef-decl name='rp_tensor_list' type-id='cdceb0a6' id='0f884a37'/>
    <typedef-decl name='rp_type' type-id='7c62b52f' id='8fede16b'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <qualified-type-def type-id='f82e3790' const='yes' id='fe935300'/>
    <pointer-type-def type-id='fe935300' size-in-bits='64' id='ebebeb1e'/>
    <qualified-type-def type-id='0d71783a' const='yes' id='e7a854aa'/>
    <pointer-type-def type-id='e7a854aa' size-in-bits='64' id='2dfd0580'/>
    <qualified-type-def type-id='9af21971' const='yes' id='a695589a'/>
    <qualified-type-def type-id='b63604ea' const='yes' id='a695589b'/>
    <pointer-type-def type-id='a695589a' size-in-bits='64' id='ed1a9d10'/>
    <pointer-type-def type-id='a695589b' size-in-bits='64' id='ed1a9d11'/>
    <pointer-type-def type-id='2978cd07' size-in-bits='64' id='0b26090a'/>
    <pointer-type-def type-id='967d7acd' size-in-bits='64' id='75b04b92'/>
    <pointer-type-def type-id='077d662d' size-in-bits='64' id='824379a0'/>
    <pointer-type-def type-id='a924dee4' size-in-bits='64' id='e3666c19'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='rp_model_contents' mangled-name='rp_model_contents' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_contents@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <return type-id='188e31b6'/>
    </function-decl>
    <function-decl name='rp_model_subgraph_count' mangled-name='rp_model_subgraph_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_subgraph_count@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='rp_model_subgraph' mangled-name='rp_model_subgraph' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_subgraph@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='0b26090a'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_tensor' mangled-name='rp_model_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_tensor@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='e3666c19'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_node' mangled-name='rp_model_node' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_node@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='75b04b92'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_signature_count' mangled-name='rp_model_signature_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_signature_count@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='rp_model_signature_name' mangled-name='rp_model_signature_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_signature_name@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_model_signature' mangled-name='rp_model_signature' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_signature@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='824379a0'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_metadata_name' mangled-name='rp_model_metadata_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_metadata_name@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_model_metadata' mangled-name='rp_model_metadata' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_metadata@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='188e31b6'/>
    </function-decl>
    <class-decl name='rp_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='2e9ad835'/>
  </abi-instr>
  <abi-instr address-size='64' path='device_buffers.c' language='LANG_C11'>
    <enum-decl name='rp_device_kind' id='f556d528'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='RP_DEVICE_HOST' value='1'/>
      <enumerator name='RP_DEVICE_CUDA' value='2'/>
      <enumerator name='RP_DEVICE_OPENCL' value='4'/>
    </enum-decl>
    <class-decl name='rp_address' size-in-bits='256' is-struct='yes' visibility='default' id='92067918'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='a916c124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='offset' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='rp_address' type-id='92067918' id='3eeebe41'/>
    <typedef-decl name='rp_device_buffer' type-id='754f755d' id='ff583d1c'/>
    <typedef-decl name='rp_device_kind' type-id='f556d528' id='a916c124'/>
    <typedef-decl name='rp_interpreter' type-id='45fa58de' id='f3e4ad87'/>
    <qualified-type-def type-id='3eeebe41' const='yes' id='4ade7d11'/>
    <pointer-type-def type-id='4ade7d11' size-in-bits='64' id='173f23e1'/>
    <qualified-type-def type-id='ff583d1c' const='yes' id='605eb88c'/>
    <pointer-type-def type-id='605eb88c' size-in-bits='64' id='5b1cad52'/>
    <pointer-type-def type-id='3eeebe41' size-in-bits='64' id='d96eccde'/>
    <pointer-type-def type-id='ff583d1c' size-in-bits='64' id='319cafbd'/>
    <pointer-type-def type-id='319cafbd' size-in-bits='64' id='b0a86ab5'/>
    <pointer-type-def type-id='f3e4ad87' size-in-bits='64' id='f9253904'/>
    <function-decl name='rp_device_buffer_create' mangled-name='rp_device_buffer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_device_buffer_create@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b0a86ab5'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_device_buffer_release' mangled-name='rp_device_buffer_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_device_buffer_release@@REDPOLL_1'>
      <parameter type-id='319cafbd'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_device_buffer_address' mangled-name='rp_device_buffer_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_device_buffer_address@@REDPOLL_1'>
      <parameter type-id='5b1cad52'/>
      <parameter type-id='d96eccde'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_device_buffer_write' mangled-name='rp_device_buffer_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_device_buffer_write@@REDPOLL_1'>
      <parameter type-id='319cafbd'/>
      <parameter type-id='173f23e1'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_device_buffer_read' mangled-name='rp_device_buffer_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_device_buffer_read@@REDPOLL_1'>
      <parameter type-id='5b1cad52'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cef15525'/>
    </function-decl>
    <class-decl name='rp_interpreter' is-struct='yes' visibility='default' is-declaration-only='yes' id='45fa58de'/>
    <class-decl name='rp_device_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='754f755d'/>
  </abi-instr>
  <abi-instr address-size='64' path='interpreter.c' language='LANG_C11'>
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
    <typedef-decl name='rp_attr_kind' type-id='64df1fab' id='5695b337'/>
    <typedef-decl name='rp_backend_choice' type-id='0d00b9ad' id='9633f869'/>
    <typedef-decl name='rp_op_context' type-id='ba00a363' id='5d86ec70'/>
    <typedef-decl name='rp_op_host' type-id='b5d754c2' id='a67644e3'/>
    <typedef-decl name='rp_options' type-id='821b16b6' id='2075ea67'/>
    <pointer-type-def type-id='73b336a9' size-in-bits='64' id='9a1b1b75'/>
    <pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760'/>
    <qualified-type-def type-id='f3e4ad87' const='yes' id='05599037'/>
    <pointer-type-def type-id='05599037' size-in-bits='64' id='88fddda7'/>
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
    <qualified-type-def type-id='ff817f9c' const='yes' id='f67c654c'/>
    <pointer-type-def type-id='f67c654c' size-in-bits='64' id='6bd39f92'/>
    <qualified-type-def type-id='188e31b6' const='yes' id='d8898a26'/>
    <pointer-type-def type-id='d8898a26' size-in-bits='64' id='ec8450e4'/>
    <qualified-type-def type-id='ed1a9d11' const='yes' id='f9f510a3'/>
    <pointer-type-def type-id='f9f510a3' size-in-bits='64' id='05c907ab'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='f9253904' size-in-bits='64' id='6399036a'/>
    <pointer-type-def type-id='f82e3790' size-in-bits='64' id='f486bc25'/>
    <pointer-type-def type-id='5d86ec70' size-in-bits='64' id='6f636513'/>
    <pointer-type-def type-id='e652bd10' size-in-bits='64' id='ce3fe24e'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='2de8a14e' size-in-bits='64' id='82cbc4e8'/>
    <pointer-type-def type-id='367c0aa5' size-in-bits='64' id='1a2246f9'/>
    <pointer-type-def type-id='63fadb4c' size-in-bits='64' id='4a5e0706'/>
    <pointer-type-def type-id='f98ef51b' size-in-bits='64' id='d3ecef27'/>
    <pointer-type-def type-id='bf18b10e' size-in-bits='64' id='6128c350'/>
    <pointer-type-def type-id='8e444147' size-in-bits='64' id='1a06c273'/>
    <pointer-type-def type-id='5f37a36e' size-in-bits='64' id='d6fa87b8'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='8f750518' size-in-bits='64' id='68b35ab2'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <function-decl name='rp_count_processors' mangled-name='rp_count_processors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_count_processors@@REDPOLL_1'>
      <parameter type-id='7292109c'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_interpreter_create' mangled-name='rp_interpreter_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_create@@REDPOLL_1'>
      <parameter type-id='f486bc25'/>
      <parameter type-id='892d5127'/>
      <parameter type-id='6399036a'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_interpreter_destroy' mangled-name='rp_interpreter_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_destroy@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_interpreter_isa' mangled-name='rp_interpreter_isa' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_isa@@REDPOLL_1'>
      <parameter type-id='88fddda7'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_interpreter_device' mangled-name='rp_interpreter_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_device@@REDPOLL_1'>
      <parameter type-id='88fddda7'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_interpreter_reset' mangled-name='rp_interpreter_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_reset@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_interpreter_cancel' mangled-name='rp_interpreter_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_cancel@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_interpreter_set_poll' mangled-name='rp_interpreter_set_poll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_set_poll@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <parameter type-id='0bec2760'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_interpreter_runner' mangled-name='rp_interpreter_runner' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_runner@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='ce3fe24e'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-type size-in-bits='64' id='73b336a9'>
      <parameter type-id='b95e7ebe'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='9b3b543e'>
      <parameter type-id='eaa32e2f'/>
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
  <abi-instr address-size='64' path='model.c' language='LANG_C11'>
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
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='rp_limits' type-id='8d9e6af8' id='530cc527'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <qualified-type-def type-id='530cc527' const='yes' id='c25b1977'/>
    <pointer-type-def type-id='c25b1977' size-in-bits='64' id='5268ed67'/>
    <pointer-type-def type-id='f486bc25' size-in-bits='64' id='ff1a0b9d'/>
    <function-decl name='rp_version' mangled-name='rp_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_version@@REDPOLL_1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_model_open_within' mangled-name='rp_model_open_within' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_open_within@@REDPOLL_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5268ed67'/>
      <parameter type-id='ff1a0b9d'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_open_part' mangled-name='rp_model_open_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_open_part@@REDPOLL_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='5268ed67'/>
      <parameter type-id='ff1a0b9d'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_from_buffer_within' mangled-name='rp_model_from_buffer_within' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_from_buffer_within@@REDPOLL_1'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='5268ed67'/>
      <parameter type-id='ff1a0b9d'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_open' mangled-name='rp_model_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_open@@REDPOLL_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='ff1a0b9d'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_from_buffer' mangled-name='rp_model_from_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_from_buffer@@REDPOLL_1'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='ff1a0b9d'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_check_file' mangled-name='rp_model_check_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_check_file@@REDPOLL_1'>
      <parameter type-id='ebebeb1e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_model_release' mangled-name='rp_model_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_model_release@@REDPOLL_1'>
      <parameter type-id='f486bc25'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='plan_report.c' language='LANG_C11'>
    <class-decl name='rp_node_info' size-in-bits='768' is-struct='yes' visibility='default' id='b9d14f69'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='node' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='op' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='is_on_device' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cpu_reason' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='output_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='outputs' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='runs' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reads' type-id='0f884a37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='writes' type-id='0f884a37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='chain' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='rp_node_time' size-in-bits='384' is-struct='yes' visibility='default' id='f5929c28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='subgraph' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='node' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='op' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='calls' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='nanoseconds' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='kernel' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='multiply_adds' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='rp_node_info' type-id='b9d14f69' id='8315eec8'/>
    <typedef-decl name='rp_node_time' type-id='f5929c28' id='9a9c3015'/>
    <qualified-type-def type-id='8315eec8' const='yes' id='66ae5c98'/>
    <pointer-type-def type-id='66ae5c98' size-in-bits='64' id='567bec36'/>
    <qualified-type-def type-id='9a9c3015' const='yes' id='fb8de8c5'/>
    <pointer-type-def type-id='fb8de8c5' size-in-bits='64' id='ef65b03d'/>
    <qualified-type-def type-id='bcf19279' const='yes' id='cbfbb069'/>
    <pointer-type-def type-id='cbfbb069' size-in-bits='64' id='60367979'/>
    <pointer-type-def type-id='1f3889db' size-in-bits='64' id='df06e997'/>
    <pointer-type-def type-id='ae67c144' size-in-bits='64' id='b461247e'/>
    <pointer-type-def type-id='7b5ced03' size-in-bits='64' id='f1eb0faf'/>
    <function-decl name='rp_runner_profile' mangled-name='rp_runner_profile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_profile@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <parameter type-id='b461247e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_nodes' mangled-name='rp_runner_nodes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_nodes@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='df06e997'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_observe' mangled-name='rp_runner_observe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_observe@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='f1eb0faf'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_runner_has_state' mangled-name='rp_runner_has_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_has_state@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='rp_runner_working_bytes' mangled-name='rp_runner_working_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_working_bytes@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-type size-in-bits='64' id='1f3889db'>
      <parameter type-id='567bec36'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ae67c144'>
      <parameter type-id='ef65b03d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7b5ced03'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='runner.c' language='LANG_C11'>
    <pointer-type-def type-id='ed1a9d11' size-in-bits='64' id='7ae5824e'/>
    <pointer-type-def type-id='ff817f9c' size-in-bits='64' id='c275c14d'/>
    <function-decl name='rp_runner_input_count' mangled-name='rp_runner_input_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_input_count@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='rp_runner_output_count' mangled-name='rp_runner_output_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_output_count@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='rp_runner_input' mangled-name='rp_runner_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_input@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='ed1a9d11'/>
    </function-decl>
    <function-decl name='rp_runner_output' mangled-name='rp_runner_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_output@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='ed1a9d11'/>
    </function-decl>
    <function-decl name='rp_runner_input_name' mangled-name='rp_runner_input_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_input_name@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_runner_output_name' mangled-name='rp_runner_output_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_output_name@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_runner_resize' mangled-name='rp_runner_resize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_resize@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='6bd39f92'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_set_input' mangled-name='rp_runner_set_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_set_input@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='8fede16b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_set_strings' mangled-name='rp_runner_set_strings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_set_strings@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='ec8450e4'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_set_length' mangled-name='rp_runner_set_length' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_set_length@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_drop_output' mangled-name='rp_runner_drop_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_drop_output@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_bind' mangled-name='rp_runner_bind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_bind@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_bind_device' mangled-name='rp_runner_bind_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_bind_device@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='319cafbd'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_reset_variables' mangled-name='rp_runner_reset_variables' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_reset_variables@@REDPOLL_1'>
      <parameter type-id='e652bd10'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='rp_runner_shape' mangled-name='rp_runner_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_shape@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c275c14d'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_runner_tensor' mangled-name='rp_runner_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_runner_tensor@@REDPOLL_1'>
      <parameter type-id='60367979'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='7ae5824e'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='variables.c' language='LANG_C11'>
    <function-decl name='rp_interpreter_count_variables' mangled-name='rp_interpreter_count_variables' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_count_variables@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <parameter type-id='7292109c'/>
      <return type-id='cef15525'/>
    </function-decl>
    <function-decl name='rp_interpreter_variable' mangled-name='rp_interpreter_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_variable@@REDPOLL_1'>
      <parameter type-id='88fddda7'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='ed1a9d11'/>
    </function-decl>
    <function-decl name='rp_interpreter_set_variable' mangled-name='rp_interpreter_set_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_interpreter_set_variable@@REDPOLL_1'>
      <parameter type-id='f9253904'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='8fede16b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cef15525'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='status.c' language='LANG_C11'>
    <function-decl name='rp_error_message' mangled-name='rp_error_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_error_message@@REDPOLL_1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='rp_set_error_message' mangled-name='rp_set_error_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_set_error_message@@REDPOLL_1'>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='type_name.c' language='LANG_C11'>
    <function-decl name='rp_type_name' mangled-name='rp_type_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='rp_type_name@@REDPOLL_1'>
      <parameter type-id='8fede16b'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
