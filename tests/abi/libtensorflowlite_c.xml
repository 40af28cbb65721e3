<abi-corpus version='2.1' soname='libtensorflowlite_c.so'>
  <elf-function-symbols>
    <elf-symbol name='RedpollInterpreterGetNodeCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='RedpollInterpreterGetOperatorName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='RedpollInterpreterGetTensorCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='RedpollInterpreterSetNumThreads' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='RedpollSignatureRunnerGetTensorIndex' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteDelegateCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteExtensionApisVersion' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteExternalDelegateCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteExternalDelegateDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteExternalDelegateOptionsDefault' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteExternalDelegateOptionsInsert' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteFloatArrayCopy' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteFloatArrayCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteFloatArrayFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteFloatArrayGetSizeInBytes' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteGpuDelegateOptionsV2Default' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteGpuDelegateV2Create' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteGpuDelegateV2CreateAsync' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteGpuDelegateV2Delete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteIntArrayCopy' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteIntArrayCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteIntArrayEqual' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteIntArrayEqualsArray' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteIntArrayFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteIntArrayGetSizeInBytes' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterAllocateTensors' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterCancel' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterCreateWithSelectedOps' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterEnsureTensorDataIsReadable' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetBufferHandle' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetInputTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetInputTensorCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetInputTensorIndex' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetOutputTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetOutputTensorCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetOutputTensorIndex' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetSignatureCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetSignatureKey' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetSignatureRunner' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetVariableTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterGetVariableTensorCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterInputTensorIndices' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterInvoke' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterModifyGraphWithDelegate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsAddBuiltinOp' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsAddCustomOp' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsAddDelegate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsAddOperator' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsAddRegistrationExternal' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsCopy' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsEnableCancellation' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetEnableDelegateFallback' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetErrorReporter' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetNumThreads' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetOpResolver' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetOpResolverExternal' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetOpResolverExternalWithFallback' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetOpResolverV1' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetOpResolverV2' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetOpResolverV3' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetTelemetryProfiler' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOptionsSetUseNNAPI' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterOutputTensorIndices' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterResetVariableTensors' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterResizeInputTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterSetBufferHandle' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteInterpreterSetCustomAllocationForTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteKernelInitFailed' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteModelCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteModelCreateFromFile' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteModelCreateFromFileWithErrorReporter' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteModelCreateWithErrorReporter' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteModelDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextAcquireSubgraphContext' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextAddTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetExecutionPlan' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetExternalContext' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetInputs' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetMetadata' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetNodeAndRegistration' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetNodeInitDataMmapInfo' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetNumNodes' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetNumTensors' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetOpaqueTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetOutputs' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetSizeOfType' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextGetVariables' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextMarkSubgraphAsDelegationSkippable' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextReleaseSubgraphContext' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextReplaceNodeSubsetsWithDelegateKernels' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextReportError' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextReportErrorVa' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueContextResizeTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueDelegateCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueDelegateDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueDelegateGetData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeGetBuiltinData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeGetCustomInitialData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeGetInput' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeGetInputTensorIndex' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeGetOutput' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeGetOutputTensorIndex' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeGetUserData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeInputs' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeNumberOfInputs' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeNumberOfOutputs' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeOutputs' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeSetTemporaries' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueNodeTemporaries' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorBuilderCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorBuilderDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorBuilderSetAllocationType' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorBuilderSetData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorBuilderSetQuantization' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorBuilderSetQuantizationParams' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorBuilderSetType' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorByteSize' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorCopyFromBuffer' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorCopyToBuffer' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorDim' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetAllocationStrategy' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetAllocationType' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetBufferAddressStability' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetDataKnownStep' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetDataStability' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetDimSignature' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetNumDimsSignature' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetQuantization' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetQuantizationParams' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetShapeKnownStep' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetString' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorGetStringCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorIsVariable' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorNumDims' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorSetAllocationTypeToDynamic' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorSetNonCpuAllocation' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorType' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorWriteString' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOpaqueTensorWriteStrings' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorGetBuiltInCode' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorGetCustomName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorGetUserData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorGetVersion' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetAsyncKernel' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetAsyncKernelWithData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetFreeWithData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetInit' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetInitWithData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetInplaceOperator' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetInvoke' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetInvokeWithData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetPrepare' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteOperatorSetPrepareWithData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteQuantizationFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalGetBuiltInCode' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalGetCustomName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalGetVersion' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalSetAsyncKernel' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalSetFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalSetInit' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalSetInplaceOperator' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalSetInvoke' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteRegistrationExternalSetPrepare' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSchemaVersion' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSetAllowBufferHandleOutput' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerAllocateTensors' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerCancel' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerGetInputCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerGetInputName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerGetInputTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerGetOutputCount' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerGetOutputName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerGetOutputTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerInvoke' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSignatureRunnerResizeInputTensor' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteSparsityFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorByteSize' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorClone' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorCopy' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorCopyFromBuffer' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorCopyToBuffer' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorData' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorDataFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorDataFreeWithAllocator' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorDim' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorFree' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorGetAllocationStrategy' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorGetBufferAddressStability' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorGetDataKnownStep' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorGetDataStability' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorGetDimsSignature' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorGetShapeKnownStep' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorNumDims' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorQuantizationParams' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorRealloc' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorReallocWithAllocator' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorReset' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorResizeMaybeCopy' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorResizeMaybeCopyWithAllocator' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTensorType' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteTypeGetName' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteVersion' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateCanUseInMemoryWeightCacheProvider' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateCreateWithThreadpool' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateGetFlags' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateGetOptions' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateGetThreadPool' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateInMemoryFilePath' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateOptionsDefault' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateWeightsCacheCreate' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateWeightsCacheCreateWithSize' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateWeightsCacheDelete' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateWeightsCacheFinalizeHard' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TfLiteXNNPackDelegateWeightsCacheFinalizeSoft' version='VERS_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='arrays.c' language='LANG_C11'>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <array-type-def dimensions='1' type-id='a6c45d85' size-in-bits='infinite' id='5801c965'>
      <subrange length='infinite' type-id='f0981eeb' id='031f2035'/>
    </array-type-def>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='infinite' id='1fdc7fa6'>
      <subrange length='infinite' type-id='f0981eeb' id='031f2035'/>
    </array-type-def>
    <class-decl name='TfLiteFloatArray' size-in-bits='32' is-struct='yes' visibility='default' id='7a8fecc4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='data' type-id='5801c965' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteIntArray' size-in-bits='32' is-struct='yes' visibility='default' id='3de6bd01'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='data' type-id='1fdc7fa6' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='TfLiteFloatArray' type-id='7a8fecc4' id='849d4f69'/>
    <typedef-decl name='TfLiteIntArray' type-id='3de6bd01' id='95f2df4c'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='849d4f69' size-in-bits='64' id='17674832'/>
    <pointer-type-def type-id='95f2df4c' size-in-bits='64' id='3f7a8c59'/>
    <qualified-type-def type-id='849d4f69' const='yes' id='54d7eb39'/>
    <pointer-type-def type-id='54d7eb39' size-in-bits='64' id='a2e70ee9'/>
    <qualified-type-def type-id='95f2df4c' const='yes' id='89ce6fdc'/>
    <pointer-type-def type-id='89ce6fdc' size-in-bits='64' id='e5fa4042'/>
    <qualified-type-def type-id='95e97e5e' const='yes' id='2448a865'/>
    <pointer-type-def type-id='2448a865' size-in-bits='64' id='6d60f45d'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='TfLiteIntArrayGetSizeInBytes' mangled-name='TfLiteIntArrayGetSizeInBytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteIntArrayGetSizeInBytes@@VERS_1.0'>
      <parameter type-id='95e97e5e'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='TfLiteIntArrayCreate' mangled-name='TfLiteIntArrayCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteIntArrayCreate@@VERS_1.0'>
      <parameter type-id='95e97e5e'/>
      <return type-id='3f7a8c59'/>
    </function-decl>
    <function-decl name='TfLiteIntArrayCopy' mangled-name='TfLiteIntArrayCopy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteIntArrayCopy@@VERS_1.0'>
      <parameter type-id='e5fa4042'/>
      <return type-id='3f7a8c59'/>
    </function-decl>
    <function-decl name='TfLiteIntArrayFree' mangled-name='TfLiteIntArrayFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteIntArrayFree@@VERS_1.0'>
      <parameter type-id='3f7a8c59'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteIntArrayEqualsArray' mangled-name='TfLiteIntArrayEqualsArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteIntArrayEqualsArray@@VERS_1.0'>
      <parameter type-id='e5fa4042'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='6d60f45d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteIntArrayEqual' mangled-name='TfLiteIntArrayEqual' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteIntArrayEqual@@VERS_1.0'>
      <parameter type-id='e5fa4042'/>
      <parameter type-id='e5fa4042'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteFloatArrayGetSizeInBytes' mangled-name='TfLiteFloatArrayGetSizeInBytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteFloatArrayGetSizeInBytes@@VERS_1.0'>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteFloatArrayCreate' mangled-name='TfLiteFloatArrayCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteFloatArrayCreate@@VERS_1.0'>
      <parameter type-id='95e97e5e'/>
      <return type-id='17674832'/>
    </function-decl>
    <function-decl name='TfLiteFloatArrayCopy' mangled-name='TfLiteFloatArrayCopy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteFloatArrayCopy@@VERS_1.0'>
      <parameter type-id='a2e70ee9'/>
      <return type-id='17674832'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='creation.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='TfLiteAllocationType' id='c03c6ff8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteMemNone' value='0'/>
      <enumerator name='kTfLiteMmapRo' value='1'/>
      <enumerator name='kTfLiteArenaRw' value='2'/>
      <enumerator name='kTfLiteArenaRwPersistent' value='3'/>
      <enumerator name='kTfLiteDynamic' value='4'/>
      <enumerator name='kTfLitePersistentRo' value='5'/>
      <enumerator name='kTfLiteCustom' value='6'/>
      <enumerator name='kTfLiteVariantObject' value='7'/>
      <enumerator name='kTfLiteNonCpu' value='8'/>
    </enum-decl>
    <enum-decl name='TfLiteDimensionType' id='1cd8e4d2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteDimDense' value='0'/>
      <enumerator name='kTfLiteDimSparseCSR' value='1'/>
    </enum-decl>
    <enum-decl name='TfLiteExternalContextType' id='5edfc660'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteEigenContext' value='0'/>
      <enumerator name='kTfLiteGemmLowpContext' value='1'/>
      <enumerator name='kTfLiteEdgeTpuContext' value='2'/>
      <enumerator name='kTfLiteCpuBackendContext' value='3'/>
      <enumerator name='kTfLiteLiteRtBufferContext' value='4'/>
      <enumerator name='kTfLiteMaxExternalContexts' value='5'/>
    </enum-decl>
    <enum-decl name='TfLiteQuantizationType' id='ee660eab'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteNoQuantization' value='0'/>
      <enumerator name='kTfLiteAffineQuantization' value='1'/>
      <enumerator name='kTfLiteBlockwiseQuantization' value='2'/>
      <enumerator name='kTfLiteMultiAxisQuantization' value='3'/>
    </enum-decl>
    <enum-decl name='TfLiteStatus' id='1c679514'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteOk' value='0'/>
      <enumerator name='kTfLiteError' value='1'/>
      <enumerator name='kTfLiteDelegateError' value='2'/>
      <enumerator name='kTfLiteApplicationError' value='3'/>
      <enumerator name='kTfLiteDelegateDataNotFound' value='4'/>
      <enumerator name='kTfLiteDelegateDataWriteError' value='5'/>
      <enumerator name='kTfLiteDelegateDataReadError' value='6'/>
      <enumerator name='kTfLiteUnresolvedOps' value='7'/>
      <enumerator name='kTfLiteCancelled' value='8'/>
      <enumerator name='kTfLiteOutputShapeNotKnown' value='9'/>
    </enum-decl>
    <enum-decl name='TfLiteType' id='4121ad6a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteNoType' value='0'/>
      <enumerator name='kTfLiteFloat32' value='1'/>
      <enumerator name='kTfLiteInt32' value='2'/>
      <enumerator name='kTfLiteUInt8' value='3'/>
      <enumerator name='kTfLiteInt64' value='4'/>
      <enumerator name='kTfLiteString' value='5'/>
      <enumerator name='kTfLiteBool' value='6'/>
      <enumerator name='kTfLiteInt16' value='7'/>
      <enumerator name='kTfLiteComplex64' value='8'/>
      <enumerator name='kTfLiteInt8' value='9'/>
      <enumerator name='kTfLiteFloat16' value='10'/>
      <enumerator name='kTfLiteFloat64' value='11'/>
      <enumerator name='kTfLiteComplex128' value='12'/>
      <enumerator name='kTfLiteUInt64' value='13'/>
      <enumerator name='kTfLiteResource' value='14'/>
      <enumerator name='kTfLiteVariant' value='15'/>
      <enumerator name='kTfLiteUInt32' value='16'/>
      <enumerator name='kTfLiteUInt16' value='17'/>
      <enumerator name='kTfLiteInt4' value='18'/>
      <enumerator name='kTfLiteBFloat16' value='19'/>
      <enumerator name='kTfLiteInt2' value='20'/>
      <enumerator name='kTfLiteUInt4' value='21'/>
      <enumerator name='kTfLiteFloat8E4M3FN' value='22'/>
      <enumerator name='kTfLiteFloat8E5M2' value='23'/>
    </enum-decl>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <type-decl name='short int' size-in-bits='16' id='95e97e60'/>
    <type-decl name='signed char' size-in-bits='8' id='28577a57'/>
    <class-decl name='TfLiteBFloat16' size-in-bits='16' is-struct='yes' visibility='default' id='126fe44c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='149c6638' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteComplex128' size-in-bits='128' is-struct='yes' visibility='default' id='04de7d0a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='re' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='im' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteComplex64' size-in-bits='64' is-struct='yes' visibility='default' id='5415aca3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='re' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='im' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteContext' size-in-bits='1600' is-struct='yes' visibility='default' id='8ebff4aa'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tensors_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='GetExecutionPlan' type-id='a90d4776' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='tensors' type-id='359d6a88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='impl_' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ResizeTensor' type-id='a6b33ea1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='ReportError' type-id='0aa50a60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='AddTensors' type-id='2c7d3fd4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='GetNodeAndRegistration' type-id='fe56f978' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='ReplaceNodeSubsetsWithDelegateKernels' type-id='490c9f33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='recommended_num_threads' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='GetExternalContext' type-id='cd600b14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='SetExternalContext' type-id='50ceb5e2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='allow_fp32_relax_to_fp16' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='profiler' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='AllocatePersistentBuffer' type-id='aa98617f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='AllocateBufferForEval' type-id='b74387be' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='RequestScratchBufferInArena' type-id='313dd475' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='GetScratchBuffer' type-id='0bc22aa4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='ResizeTensorExplicit' type-id='bea88ed6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='PreviewDelegatePartitioning' type-id='40d9bc77' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='GetTensor' type-id='c0395946' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='GetEvalTensor' type-id='a4593f04' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='GetModelMetadata' type-id='98212c3f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='AcquireSubgraphContext' type-id='ac1e459c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='ReleaseSubgraphContext' type-id='1658abe5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteDelegate' size-in-bits='448' is-struct='yes' visibility='default' id='c198b0a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data_' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='Prepare' type-id='c5a0b069' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='CopyFromBufferHandle' type-id='2cb555d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='CopyToBufferHandle' type-id='2cb555d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='FreeBufferHandle' type-id='cc019dd2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='flags' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='opaque_delegate_builder' type-id='8ce62904' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteDelegateParams' size-in-bits='256' is-struct='yes' visibility='default' id='de0620e2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='delegate' type-id='dc4cb992' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='nodes_to_replace' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='input_tensors' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='output_tensors' type-id='3f7a8c59' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteDimensionMetadata' size-in-bits='192' is-struct='yes' visibility='default' id='58805d90'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='format' type-id='856e7b8e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='dense_size' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='array_segments' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='array_indices' type-id='3f7a8c59' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteEvalTensor' size-in-bits='192' is-struct='yes' visibility='default' id='1e0a1490'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='c8d43f8f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dims' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='8c415fbe' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteExternalContext' size-in-bits='128' is-struct='yes' visibility='default' id='95df3833'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='b2a8f88c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='Refresh' type-id='549b299e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteFloat16' size-in-bits='16' is-struct='yes' visibility='default' id='523056fc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='149c6638' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteNode' size-in-bits='640' is-struct='yes' visibility='default' id='e4d40a13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='inputs' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='outputs' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='intermediates' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='temporaries' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='builtin_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='custom_initial_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='custom_initial_data_size' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='delegate' type-id='dc4cb992' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='might_have_side_effect' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteOpaqueDelegateBuilder' size-in-bits='384' is-struct='yes' visibility='default' id='cbdc7b1e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='Prepare' type-id='4814a289' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='CopyFromBufferHandle' type-id='9c1d9330' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='CopyToBufferHandle' type-id='9c1d9330' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='FreeBufferHandle' type-id='ce151b20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='flags' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteQuantization' size-in-bits='128' is-struct='yes' visibility='default' id='e341db4a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='32c9bcaf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='params' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteQuantizationParams' size-in-bits='64' is-struct='yes' visibility='default' id='0bdba5d8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='zero_point' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteRegistration' size-in-bits='704' is-struct='yes' visibility='default' id='163ef0de'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='init' type-id='dbfe0c8e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='free' type-id='4f54e791' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='prepare' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='invoke' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='profiling_string' type-id='0914bd02' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='builtin_code' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='custom_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='version' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='async_kernel' type-id='1212a47a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='inplace_operator' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteSparsity' size-in-bits='256' is-struct='yes' visibility='default' id='afe884fc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='traversal_order' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='block_map' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='dim_metadata' type-id='475088e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dim_metadata_size' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteTensor' size-in-bits='896' is-struct='yes' visibility='default' id='228c2b3a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='8c415fbe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='c8d43f8f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='dims' type-id='3f7a8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='params' type-id='5bad4f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='allocation_type' type-id='554139ec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='allocation' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='delegate' type-id='dc4cb992' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='buffer_handle' type-id='e32fd85e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='data_is_stale' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='616'>
        <var-decl name='is_variable' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='quantization' type-id='cf8b2057' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='sparsity' type-id='76d71ada' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='dims_signature' type-id='e5fa4042' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='TfLiteAllocationType' type-id='c03c6ff8' id='554139ec'/>
    <typedef-decl name='TfLiteBFloat16' type-id='126fe44c' id='77966059'/>
    <typedef-decl name='TfLiteBufferHandle' type-id='95e97e5e' id='e32fd85e'/>
    <typedef-decl name='TfLiteComplex128' type-id='04de7d0a' id='83d19a4f'/>
    <typedef-decl name='TfLiteComplex64' type-id='5415aca3' id='d7f81434'/>
    <typedef-decl name='TfLiteContext' type-id='8ebff4aa' id='36e96529'/>
    <typedef-decl name='TfLiteDelegate' type-id='c198b0a4' id='42707059'/>
    <typedef-decl name='TfLiteDelegateParams' type-id='de0620e2' id='0df44d1f'/>
    <typedef-decl name='TfLiteDimensionMetadata' type-id='58805d90' id='f7befb5b'/>
    <typedef-decl name='TfLiteDimensionType' type-id='1cd8e4d2' id='856e7b8e'/>
    <typedef-decl name='TfLiteEvalTensor' type-id='1e0a1490' id='2556f8d9'/>
    <typedef-decl name='TfLiteExternalContext' type-id='95df3833' id='396f24a4'/>
    <typedef-decl name='TfLiteExternalContextType' type-id='5edfc660' id='b2a8f88c'/>
    <typedef-decl name='TfLiteFloat16' type-id='523056fc' id='78437f8b'/>
    <typedef-decl name='TfLiteInterpreter' type-id='de93d757' id='f7c661a8'/>
    <typedef-decl name='TfLiteInterpreterOptions' type-id='008db643' id='c06a95d6'/>
    <typedef-decl name='TfLiteModel' type-id='16775a20' id='e6f9390b'/>
    <typedef-decl name='TfLiteNode' type-id='e4d40a13' id='14958cea'/>
    <typedef-decl name='TfLiteOpaqueContext' type-id='ac9904c3' id='ca3144e4'/>
    <typedef-decl name='TfLiteOpaqueDelegate' type-id='42707059' id='87f9e682'/>
    <typedef-decl name='TfLiteOpaqueDelegateBuilder' type-id='cbdc7b1e' id='e56f132d'/>
    <typedef-decl name='TfLiteOpaqueTensor' type-id='0e88ead9' id='75da59ec'/>
    <typedef-decl name='TfLitePtrUnion' type-id='d22549ff' id='c8d43f8f'/>
    <typedef-decl name='TfLiteQuantization' type-id='e341db4a' id='cf8b2057'/>
    <typedef-decl name='TfLiteQuantizationParams' type-id='0bdba5d8' id='5bad4f95'/>
    <typedef-decl name='TfLiteQuantizationType' type-id='ee660eab' id='32c9bcaf'/>
    <typedef-decl name='TfLiteRegistration' type-id='163ef0de' id='371aa887'/>
    <typedef-decl name='TfLiteSparsity' type-id='afe884fc' id='210dfe3d'/>
    <typedef-decl name='TfLiteStatus' type-id='1c679514' id='dc0e2460'/>
    <typedef-decl name='TfLiteTensor' type-id='228c2b3a' id='2283bcf7'/>
    <typedef-decl name='TfLiteType' type-id='4121ad6a' id='8c415fbe'/>
    <typedef-decl name='__int16_t' type-id='95e97e60' id='03896e23'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__int8_t' type-id='28577a57' id='2171a512'/>
    <typedef-decl name='__uint16_t' type-id='f0981eec' id='253c2d2a'/>
    <typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='int16_t' type-id='03896e23' id='23bd8cb5'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='int8_t' type-id='2171a512' id='ee31ee44'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <union-decl name='TfLitePtrUnion' size-in-bits='64' visibility='default' id='d22549ff'>
      <data-member access='public'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='raw' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='raw_const' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='b' type-id='d8e6b335' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='int8' type-id='256d5229' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='uint8' type-id='ae3e8ca6' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='i16' type-id='f76f73d0' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='ui16' type-id='8a121f49' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='i32' type-id='4aafb922' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='u32' type-id='90421557' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='i64' type-id='cb785ebf' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='u64' type-id='5d6479ae' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='f16' type-id='e3cb2eea' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='bf16' type-id='12b09cea' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='f' type-id='361f7a7d' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='f64' type-id='7408d286' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='c64' type-id='e870dc53' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='c128' type-id='56ba7648' visibility='default'/>
      </data-member>
    </union-decl>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eed'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
    <pointer-type-def type-id='f86fdbf8' size-in-bits='64' id='c8933a6e'/>
    <pointer-type-def type-id='7f7ae208' size-in-bits='64' id='1212a47a'/>
    <pointer-type-def type-id='77966059' size-in-bits='64' id='12b09cea'/>
    <pointer-type-def type-id='e32fd85e' size-in-bits='64' id='fdefea6f'/>
    <pointer-type-def type-id='83d19a4f' size-in-bits='64' id='56ba7648'/>
    <pointer-type-def type-id='d7f81434' size-in-bits='64' id='e870dc53'/>
    <pointer-type-def type-id='36e96529' size-in-bits='64' id='961e6958'/>
    <pointer-type-def type-id='961e6958' size-in-bits='64' id='c3dffe76'/>
    <pointer-type-def type-id='42707059' size-in-bits='64' id='dc4cb992'/>
    <pointer-type-def type-id='0df44d1f' size-in-bits='64' id='e7664690'/>
    <pointer-type-def type-id='e7664690' size-in-bits='64' id='000156ce'/>
    <pointer-type-def type-id='f7befb5b' size-in-bits='64' id='475088e6'/>
    <pointer-type-def type-id='2556f8d9' size-in-bits='64' id='5dfe6b76'/>
    <pointer-type-def type-id='a217c7f2' size-in-bits='64' id='a4593f04'/>
    <pointer-type-def type-id='396f24a4' size-in-bits='64' id='465d7fc3'/>
    <pointer-type-def type-id='1c9702fa' size-in-bits='64' id='cd600b14'/>
    <pointer-type-def type-id='78437f8b' size-in-bits='64' id='e3cb2eea'/>
    <pointer-type-def type-id='3f7a8c59' size-in-bits='64' id='60eb1909'/>
    <pointer-type-def type-id='f7c661a8' size-in-bits='64' id='a5461aef'/>
    <pointer-type-def type-id='14958cea' size-in-bits='64' id='b0b491f3'/>
    <pointer-type-def type-id='b0b491f3' size-in-bits='64' id='0541989b'/>
    <pointer-type-def type-id='ca3144e4' size-in-bits='64' id='03d9e8d3'/>
    <pointer-type-def type-id='87f9e682' size-in-bits='64' id='0e84492f'/>
    <pointer-type-def type-id='e56f132d' size-in-bits='64' id='8ce62904'/>
    <pointer-type-def type-id='75da59ec' size-in-bits='64' id='2e8dbc31'/>
    <pointer-type-def type-id='371aa887' size-in-bits='64' id='af967334'/>
    <pointer-type-def type-id='af967334' size-in-bits='64' id='87d7383a'/>
    <pointer-type-def type-id='210dfe3d' size-in-bits='64' id='76d71ada'/>
    <pointer-type-def type-id='2283bcf7' size-in-bits='64' id='359d6a88'/>
    <pointer-type-def type-id='796e634c' size-in-bits='64' id='c0395946'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='36e96529' const='yes' id='73fc0c79'/>
    <pointer-type-def type-id='73fc0c79' size-in-bits='64' id='e8c766a9'/>
    <qualified-type-def type-id='f7c661a8' const='yes' id='a96075d8'/>
    <pointer-type-def type-id='a96075d8' size-in-bits='64' id='94d9abf6'/>
    <qualified-type-def type-id='c06a95d6' const='yes' id='ab030006'/>
    <pointer-type-def type-id='ab030006' size-in-bits='64' id='61b94544'/>
    <qualified-type-def type-id='e6f9390b' const='yes' id='e63a94bb'/>
    <pointer-type-def type-id='e63a94bb' size-in-bits='64' id='ff37e043'/>
    <qualified-type-def type-id='14958cea' const='yes' id='0ffcfa7a'/>
    <pointer-type-def type-id='0ffcfa7a' size-in-bits='64' id='7b3e0bf0'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='06bd5ff0' size-in-bits='64' id='0914bd02'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='23bd8cb5' size-in-bits='64' id='f76f73d0'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='ee31ee44' size-in-bits='64' id='256d5229'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='7d11a5f4' size-in-bits='64' id='549b299e'/>
    <pointer-type-def type-id='3669253d' size-in-bits='64' id='c5a0b069'/>
    <pointer-type-def type-id='f6621225' size-in-bits='64' id='2cb555d9'/>
    <pointer-type-def type-id='2c3eb98c' size-in-bits='64' id='a90d4776'/>
    <pointer-type-def type-id='e7e47142' size-in-bits='64' id='f3478d54'/>
    <pointer-type-def type-id='768a92c5' size-in-bits='64' id='a6b33ea1'/>
    <pointer-type-def type-id='95b95e24' size-in-bits='64' id='bea88ed6'/>
    <pointer-type-def type-id='10e67c53' size-in-bits='64' id='40d9bc77'/>
    <pointer-type-def type-id='9ad31bd1' size-in-bits='64' id='1658abe5'/>
    <pointer-type-def type-id='cee5a142' size-in-bits='64' id='ac1e459c'/>
    <pointer-type-def type-id='0a71fe56' size-in-bits='64' id='fe56f978'/>
    <pointer-type-def type-id='41b360a2' size-in-bits='64' id='2c7d3fd4'/>
    <pointer-type-def type-id='306b6547' size-in-bits='64' id='490c9f33'/>
    <pointer-type-def type-id='18a7aba1' size-in-bits='64' id='313dd475'/>
    <pointer-type-def type-id='9857ef8c' size-in-bits='64' id='b74387be'/>
    <pointer-type-def type-id='83601de5' size-in-bits='64' id='4814a289'/>
    <pointer-type-def type-id='5dd51d56' size-in-bits='64' id='9c1d9330'/>
    <pointer-type-def type-id='f97e902b' size-in-bits='64' id='98212c3f'/>
    <pointer-type-def type-id='149c6638' size-in-bits='64' id='8a121f49'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='b96825af' size-in-bits='64' id='ae3e8ca6'/>
    <pointer-type-def type-id='a0198c98' size-in-bits='64' id='cc019dd2'/>
    <pointer-type-def type-id='4644d4a6' size-in-bits='64' id='0aa50a60'/>
    <pointer-type-def type-id='5d82e300' size-in-bits='64' id='50ceb5e2'/>
    <pointer-type-def type-id='073ef73d' size-in-bits='64' id='4f54e791'/>
    <pointer-type-def type-id='e44fcf0e' size-in-bits='64' id='ce151b20'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='ebc72e9c' size-in-bits='64' id='dbfe0c8e'/>
    <pointer-type-def type-id='210c05d2' size-in-bits='64' id='0bc22aa4'/>
    <pointer-type-def type-id='17836433' size-in-bits='64' id='aa98617f'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='TfLiteAsyncKernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='f86fdbf8'/>
    <class-decl name='TfLiteModel' is-struct='yes' visibility='default' is-declaration-only='yes' id='16775a20'/>
    <class-decl name='TfLiteOpaqueContext' is-struct='yes' visibility='default' is-declaration-only='yes' id='ac9904c3'/>
    <class-decl name='TfLiteOpaqueTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='0e88ead9'/>
    <type-decl name='variadic parameter type' id='2c1145c5'/>
    <function-decl name='TfLiteInterpreterCreate' mangled-name='TfLiteInterpreterCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterCreate@@VERS_1.0'>
      <parameter type-id='ff37e043'/>
      <parameter type-id='61b94544'/>
      <return type-id='a5461aef'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterCreateWithSelectedOps' mangled-name='TfLiteInterpreterCreateWithSelectedOps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterCreateWithSelectedOps@@VERS_1.0'>
      <parameter type-id='ff37e043'/>
      <parameter type-id='61b94544'/>
      <return type-id='a5461aef'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterDelete' mangled-name='TfLiteInterpreterDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterDelete@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterModifyGraphWithDelegate' mangled-name='TfLiteInterpreterModifyGraphWithDelegate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterModifyGraphWithDelegate@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='dc4cb992'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='RedpollInterpreterSetNumThreads' mangled-name='RedpollInterpreterSetNumThreads' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='RedpollInterpreterSetNumThreads@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <class-decl name='TfLiteInterpreterOptions' is-struct='yes' visibility='default' is-declaration-only='yes' id='008db643'/>
    <class-decl name='TfLiteInterpreter' is-struct='yes' visibility='default' is-declaration-only='yes' id='de93d757'/>
    <function-type size-in-bits='64' id='7f7ae208'>
      <parameter type-id='961e6958'/>
      <parameter type-id='b0b491f3'/>
      <return type-id='c8933a6e'/>
    </function-type>
    <function-type size-in-bits='64' id='a217c7f2'>
      <parameter type-id='e8c766a9'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='5dfe6b76'/>
    </function-type>
    <function-type size-in-bits='64' id='1c9702fa'>
      <parameter type-id='961e6958'/>
      <parameter type-id='b2a8f88c'/>
      <return type-id='465d7fc3'/>
    </function-type>
    <function-type size-in-bits='64' id='796e634c'>
      <parameter type-id='e8c766a9'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='359d6a88'/>
    </function-type>
    <function-type size-in-bits='64' id='06bd5ff0'>
      <parameter type-id='e8c766a9'/>
      <parameter type-id='7b3e0bf0'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='7d11a5f4'>
      <parameter type-id='961e6958'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='3669253d'>
      <parameter type-id='961e6958'/>
      <parameter type-id='dc4cb992'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='f6621225'>
      <parameter type-id='961e6958'/>
      <parameter type-id='dc4cb992'/>
      <parameter type-id='e32fd85e'/>
      <parameter type-id='359d6a88'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='2c3eb98c'>
      <parameter type-id='961e6958'/>
      <parameter type-id='60eb1909'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='e7e47142'>
      <parameter type-id='961e6958'/>
      <parameter type-id='b0b491f3'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='768a92c5'>
      <parameter type-id='961e6958'/>
      <parameter type-id='359d6a88'/>
      <parameter type-id='3f7a8c59'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='95b95e24'>
      <parameter type-id='961e6958'/>
      <parameter type-id='359d6a88'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='6d60f45d'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='306b6547'>
      <parameter type-id='961e6958'/>
      <parameter type-id='371aa887'/>
      <parameter type-id='e5fa4042'/>
      <parameter type-id='dc4cb992'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='10e67c53'>
      <parameter type-id='961e6958'/>
      <parameter type-id='e5fa4042'/>
      <parameter type-id='000156ce'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='9ad31bd1'>
      <parameter type-id='961e6958'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='cee5a142'>
      <parameter type-id='961e6958'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c3dffe76'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='0a71fe56'>
      <parameter type-id='961e6958'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='0541989b'/>
      <parameter type-id='87d7383a'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='41b360a2'>
      <parameter type-id='961e6958'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='18a7aba1'>
      <parameter type-id='961e6958'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='9857ef8c'>
      <parameter type-id='961e6958'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='63e171df'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='83601de5'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='0e84492f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='5dd51d56'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='0e84492f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e32fd85e'/>
      <parameter type-id='2e8dbc31'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='f97e902b'>
      <parameter type-id='e8c766a9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='78c01427'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='a0198c98'>
      <parameter type-id='961e6958'/>
      <parameter type-id='dc4cb992'/>
      <parameter type-id='fdefea6f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='4644d4a6'>
      <parameter type-id='961e6958'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5d82e300'>
      <parameter type-id='961e6958'/>
      <parameter type-id='b2a8f88c'/>
      <parameter type-id='465d7fc3'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='073ef73d'>
      <parameter type-id='961e6958'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e44fcf0e'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='0e84492f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='fdefea6f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ebc72e9c'>
      <parameter type-id='961e6958'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='210c05d2'>
      <parameter type-id='961e6958'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='17836433'>
      <parameter type-id='961e6958'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='delegates.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='80f4b756' size-in-bits='16384' id='4504b23f'>
      <subrange length='256' type-id='f0981eeb' id='36e5b9fa'/>
    </array-type-def>
    <class-decl name='TfLiteExternalDelegateOptions' size-in-bits='32960' is-struct='yes' visibility='default' id='fe8611e3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='lib_path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='keys' type-id='4504b23f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='16512'>
        <var-decl name='values' type-id='4504b23f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32896'>
        <var-decl name='insert' type-id='b0a4dc2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteGpuDelegateOptionsV2' size-in-bits='448' is-struct='yes' visibility='default' id='a9fdf372'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='is_precision_loss_allowed' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='inference_preference' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='inference_priority1' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='inference_priority2' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='inference_priority3' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='experimental_flags' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='max_delegated_partitions' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='serialization_dir' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='model_token' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteXNNPackDelegateOptions' size-in-bits='512' is-struct='yes' visibility='default' id='ea463987'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='num_threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='runtime_flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='weights_cache' type-id='175cc654' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='handle_variable_ops' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='weight_cache_file_path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='weight_cache_file_descriptor' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='weight_cache_provider' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='weight_cache_lock_memory' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='TfLiteExternalDelegateOptions' type-id='fe8611e3' id='b7c4826c'/>
    <typedef-decl name='TfLiteGpuDelegateOptionsV2' type-id='a9fdf372' id='6c5b361b'/>
    <typedef-decl name='TfLiteXNNPackDelegateOptions' type-id='ea463987' id='16590b3e'/>
    <pointer-type-def type-id='fe8611e3' size-in-bits='64' id='cf4f1733'/>
    <pointer-type-def type-id='b7c4826c' size-in-bits='64' id='cf4f1734'/>
    <pointer-type-def type-id='553eaaae' size-in-bits='64' id='175cc654'/>
    <qualified-type-def type-id='b7c4826c' const='yes' id='ad62d27c'/>
    <pointer-type-def type-id='ad62d27c' size-in-bits='64' id='48911d62'/>
    <qualified-type-def type-id='6c5b361b' const='yes' id='9a0173ab'/>
    <pointer-type-def type-id='9a0173ab' size-in-bits='64' id='f148d413'/>
    <qualified-type-def type-id='87f9e682' const='yes' id='e525b312'/>
    <pointer-type-def type-id='e525b312' size-in-bits='64' id='f2592128'/>
    <qualified-type-def type-id='e56f132d' const='yes' id='7416a79d'/>
    <pointer-type-def type-id='7416a79d' size-in-bits='64' id='76aa0515'/>
    <qualified-type-def type-id='16590b3e' const='yes' id='942863ce'/>
    <pointer-type-def type-id='942863ce' size-in-bits='64' id='1f953fec'/>
    <pointer-type-def type-id='4366b2ab' size-in-bits='64' id='b0a4dc2f'/>
    <class-decl name='TfLiteXNNPackDelegateWeightsCache' is-struct='yes' visibility='default' is-declaration-only='yes' id='553eaaae'/>
    <function-decl name='TfLiteXNNPackDelegateCreate' mangled-name='TfLiteXNNPackDelegateCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateCreate@@VERS_1.0'>
      <parameter type-id='1f953fec'/>
      <return type-id='dc4cb992'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateCreateWithThreadpool' mangled-name='TfLiteXNNPackDelegateCreateWithThreadpool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateCreateWithThreadpool@@VERS_1.0'>
      <parameter type-id='1f953fec'/>
      <parameter type-id='961e6958'/>
      <return type-id='dc4cb992'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateGetOptions' mangled-name='TfLiteXNNPackDelegateGetOptions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateGetOptions@@VERS_1.0'>
      <parameter type-id='dc4cb992'/>
      <return type-id='1f953fec'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateGetFlags' mangled-name='TfLiteXNNPackDelegateGetFlags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateGetFlags@@VERS_1.0'>
      <parameter type-id='dc4cb992'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateGetThreadPool' mangled-name='TfLiteXNNPackDelegateGetThreadPool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateGetThreadPool@@VERS_1.0'>
      <parameter type-id='dc4cb992'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateWeightsCacheCreate' mangled-name='TfLiteXNNPackDelegateWeightsCacheCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateWeightsCacheCreate@@VERS_1.0'>
      <return type-id='175cc654'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateWeightsCacheCreateWithSize' mangled-name='TfLiteXNNPackDelegateWeightsCacheCreateWithSize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateWeightsCacheCreateWithSize@@VERS_1.0'>
      <parameter type-id='b59d7dce'/>
      <return type-id='175cc654'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateWeightsCacheFinalizeSoft' mangled-name='TfLiteXNNPackDelegateWeightsCacheFinalizeSoft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateWeightsCacheFinalizeSoft@@VERS_1.0'>
      <parameter type-id='175cc654'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateCanUseInMemoryWeightCacheProvider' mangled-name='TfLiteXNNPackDelegateCanUseInMemoryWeightCacheProvider' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateCanUseInMemoryWeightCacheProvider@@VERS_1.0'>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='TfLiteXNNPackDelegateInMemoryFilePath' mangled-name='TfLiteXNNPackDelegateInMemoryFilePath' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateInMemoryFilePath@@VERS_1.0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteGpuDelegateOptionsV2Default' mangled-name='TfLiteGpuDelegateOptionsV2Default' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteGpuDelegateOptionsV2Default@@VERS_1.0'>
      <return type-id='6c5b361b'/>
    </function-decl>
    <function-decl name='TfLiteGpuDelegateV2Create' mangled-name='TfLiteGpuDelegateV2Create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteGpuDelegateV2Create@@VERS_1.0'>
      <parameter type-id='f148d413'/>
      <return type-id='dc4cb992'/>
    </function-decl>
    <function-decl name='TfLiteGpuDelegateV2CreateAsync' mangled-name='TfLiteGpuDelegateV2CreateAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteGpuDelegateV2CreateAsync@@VERS_1.0'>
      <parameter type-id='f148d413'/>
      <return type-id='dc4cb992'/>
    </function-decl>
    <function-decl name='TfLiteExternalDelegateOptionsInsert' mangled-name='TfLiteExternalDelegateOptionsInsert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteExternalDelegateOptionsInsert@@VERS_1.0'>
      <parameter type-id='cf4f1734'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteExternalDelegateOptionsDefault' mangled-name='TfLiteExternalDelegateOptionsDefault' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteExternalDelegateOptionsDefault@@VERS_1.0'>
      <parameter type-id='80f4b756'/>
      <return type-id='b7c4826c'/>
    </function-decl>
    <function-decl name='TfLiteExternalDelegateCreate' mangled-name='TfLiteExternalDelegateCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteExternalDelegateCreate@@VERS_1.0'>
      <parameter type-id='48911d62'/>
      <return type-id='dc4cb992'/>
    </function-decl>
    <function-decl name='TfLiteDelegateCreate' mangled-name='TfLiteDelegateCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteDelegateCreate@@VERS_1.0'>
      <return type-id='42707059'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueDelegateCreate' mangled-name='TfLiteOpaqueDelegateCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueDelegateCreate@@VERS_1.0'>
      <parameter type-id='76aa0515'/>
      <return type-id='0e84492f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueDelegateDelete' mangled-name='TfLiteOpaqueDelegateDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueDelegateDelete@@VERS_1.0'>
      <parameter type-id='0e84492f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueDelegateGetData' mangled-name='TfLiteOpaqueDelegateGetData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueDelegateGetData@@VERS_1.0'>
      <parameter type-id='f2592128'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-type size-in-bits='64' id='4366b2ab'>
      <parameter type-id='cf4f1733'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='dc0e2460'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='interpreter.c' language='LANG_C11'>
    <class-decl name='TfLiteCustomAllocation' size-in-bits='128' is-struct='yes' visibility='default' id='64b6f4ce'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='TfLiteCustomAllocation' type-id='64b6f4ce' id='eef69457'/>
    <pointer-type-def type-id='0e84492f' size-in-bits='64' id='df3ef2df'/>
    <qualified-type-def type-id='eef69457' const='yes' id='0e825067'/>
    <pointer-type-def type-id='0e825067' size-in-bits='64' id='24246937'/>
    <qualified-type-def type-id='2283bcf7' const='yes' id='81be6667'/>
    <pointer-type-def type-id='81be6667' size-in-bits='64' id='8bbb0b37'/>
    <function-decl name='TfLiteInterpreterGetTensor' mangled-name='TfLiteInterpreterGetTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetTensor@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='359d6a88'/>
    </function-decl>
    <function-decl name='RedpollInterpreterGetTensorCount' mangled-name='RedpollInterpreterGetTensorCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='RedpollInterpreterGetTensorCount@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='RedpollInterpreterGetNodeCount' mangled-name='RedpollInterpreterGetNodeCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='RedpollInterpreterGetNodeCount@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='RedpollInterpreterGetOperatorName' mangled-name='RedpollInterpreterGetOperatorName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='RedpollInterpreterGetOperatorName@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetInputTensorCount' mangled-name='TfLiteInterpreterGetInputTensorCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetInputTensorCount@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterInputTensorIndices' mangled-name='TfLiteInterpreterInputTensorIndices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterInputTensorIndices@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='6d60f45d'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetInputTensorIndex' mangled-name='TfLiteInterpreterGetInputTensorIndex' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetInputTensorIndex@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetInputTensor' mangled-name='TfLiteInterpreterGetInputTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetInputTensor@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='359d6a88'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetOutputTensorCount' mangled-name='TfLiteInterpreterGetOutputTensorCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetOutputTensorCount@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOutputTensorIndices' mangled-name='TfLiteInterpreterOutputTensorIndices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOutputTensorIndices@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='6d60f45d'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetOutputTensorIndex' mangled-name='TfLiteInterpreterGetOutputTensorIndex' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetOutputTensorIndex@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetOutputTensor' mangled-name='TfLiteInterpreterGetOutputTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetOutputTensor@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='8bbb0b37'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetVariableTensorCount' mangled-name='TfLiteInterpreterGetVariableTensorCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetVariableTensorCount@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetVariableTensor' mangled-name='TfLiteInterpreterGetVariableTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetVariableTensor@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='359d6a88'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterResizeInputTensor' mangled-name='TfLiteInterpreterResizeInputTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterResizeInputTensor@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='6d60f45d'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterAllocateTensors' mangled-name='TfLiteInterpreterAllocateTensors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterAllocateTensors@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterInvoke' mangled-name='TfLiteInterpreterInvoke' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterInvoke@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterCancel' mangled-name='TfLiteInterpreterCancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterCancel@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterResetVariableTensors' mangled-name='TfLiteInterpreterResetVariableTensors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterResetVariableTensors@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterSetCustomAllocationForTensor' mangled-name='TfLiteInterpreterSetCustomAllocationForTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterSetCustomAllocationForTensor@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='24246937'/>
      <parameter type-id='9da381c4'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterSetBufferHandle' mangled-name='TfLiteInterpreterSetBufferHandle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterSetBufferHandle@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <parameter type-id='359d6a88'/>
      <parameter type-id='e32fd85e'/>
      <parameter type-id='0e84492f'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterEnsureTensorDataIsReadable' mangled-name='TfLiteInterpreterEnsureTensorDataIsReadable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterEnsureTensorDataIsReadable@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetBufferHandle' mangled-name='TfLiteInterpreterGetBufferHandle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetBufferHandle@@VERS_1.0'>
      <parameter type-id='a5461aef'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='fdefea6f'/>
      <parameter type-id='df3ef2df'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteSetAllowBufferHandleOutput' mangled-name='TfLiteSetAllowBufferHandleOutput' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSetAllowBufferHandleOutput@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='model.c' language='LANG_C11'>
    <class-decl name='__va_list_tag' size-in-bits='192' is-struct='yes' visibility='default' id='d5027220'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='gp_offset' type-id='f0981eed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='fp_offset' type-id='f0981eed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='overflow_arg_area' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reg_save_area' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='rp_tflite_report' type-id='cdff58f4' id='7853daec'/>
    <pointer-type-def type-id='e6f9390b' size-in-bits='64' id='0a022136'/>
    <pointer-type-def type-id='d5027220' size-in-bits='64' id='b7f2d5e6'/>
    <pointer-type-def type-id='7853daec' size-in-bits='64' id='79dca801'/>
    <class-decl name='TfLiteModel' is-struct='yes' visibility='default' is-declaration-only='yes' id='16775a21'/>
    <function-decl name='TfLiteVersion' mangled-name='TfLiteVersion' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteVersion@@VERS_1.0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteExtensionApisVersion' mangled-name='TfLiteExtensionApisVersion' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteExtensionApisVersion@@VERS_1.0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteSchemaVersion' mangled-name='TfLiteSchemaVersion' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSchemaVersion@@VERS_1.0'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteModelCreateWithErrorReporter' mangled-name='TfLiteModelCreateWithErrorReporter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteModelCreateWithErrorReporter@@VERS_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='79dca801'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='0a022136'/>
    </function-decl>
    <function-decl name='TfLiteModelCreateFromFileWithErrorReporter' mangled-name='TfLiteModelCreateFromFileWithErrorReporter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteModelCreateFromFileWithErrorReporter@@VERS_1.0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='79dca801'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='0a022136'/>
    </function-decl>
    <function-decl name='TfLiteModelCreate' mangled-name='TfLiteModelCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteModelCreate@@VERS_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='0a022136'/>
    </function-decl>
    <function-decl name='TfLiteModelCreateFromFile' mangled-name='TfLiteModelCreateFromFile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteModelCreateFromFile@@VERS_1.0'>
      <parameter type-id='80f4b756'/>
      <return type-id='0a022136'/>
    </function-decl>
    <function-decl name='TfLiteModelDelete' mangled-name='TfLiteModelDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteModelDelete@@VERS_1.0'>
      <parameter type-id='0a022136'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='cdff58f4'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b7f2d5e6'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='opaque_context.c' language='LANG_C11'>
    <typedef-decl name='TfLiteOpaqueNode' type-id='88b2907c' id='54f848b5'/>
    <typedef-decl name='TfLiteOpaqueTensorBuilder' type-id='1999f7fc' id='449cff5b'/>
    <pointer-type-def type-id='03d9e8d3' size-in-bits='64' id='0909bffb'/>
    <pointer-type-def type-id='54f848b5' size-in-bits='64' id='0fcaba2a'/>
    <pointer-type-def type-id='0fcaba2a' size-in-bits='64' id='dc22ce00'/>
    <pointer-type-def type-id='449cff5b' size-in-bits='64' id='d5ca571a'/>
    <qualified-type-def type-id='ca3144e4' const='yes' id='c0ae6b94'/>
    <pointer-type-def type-id='c0ae6b94' size-in-bits='64' id='10939c1a'/>
    <qualified-type-def type-id='54f848b5' const='yes' id='7a393725'/>
    <pointer-type-def type-id='7a393725' size-in-bits='64' id='7711ac9d'/>
    <pointer-type-def type-id='6d60f45d' size-in-bits='64' id='a6a0d755'/>
    <class-decl name='TfLiteOpaqueContext' is-struct='yes' visibility='default' is-declaration-only='yes' id='ac9904c4'/>
    <class-decl name='TfLiteOpaqueNode' is-struct='yes' visibility='default' is-declaration-only='yes' id='88b2907c'/>
    <class-decl name='TfLiteOpaqueTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='0e88eada'/>
    <function-decl name='TfLiteOpaqueContextGetNumTensors' mangled-name='TfLiteOpaqueContextGetNumTensors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetNumTensors@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetNumNodes' mangled-name='TfLiteOpaqueContextGetNumNodes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetNumNodes@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetName' mangled-name='TfLiteOpaqueContextGetName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetName@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetOpaqueTensor' mangled-name='TfLiteOpaqueContextGetOpaqueTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetOpaqueTensor@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='2e8dbc31'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetInputs' mangled-name='TfLiteOpaqueContextGetInputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetInputs@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <parameter type-id='a6a0d755'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetOutputs' mangled-name='TfLiteOpaqueContextGetOutputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetOutputs@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <parameter type-id='a6a0d755'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetVariables' mangled-name='TfLiteOpaqueContextGetVariables' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetVariables@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <parameter type-id='a6a0d755'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextResizeTensor' mangled-name='TfLiteOpaqueContextResizeTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextResizeTensor@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='2e8dbc31'/>
      <parameter type-id='3f7a8c59'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetSizeOfType' mangled-name='TfLiteOpaqueContextGetSizeOfType' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetSizeOfType@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='8c415fbe'/>
      <parameter type-id='78c01427'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetMetadata' mangled-name='TfLiteOpaqueContextGetMetadata' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetMetadata@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='78c01427'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetExternalContext' mangled-name='TfLiteOpaqueContextGetExternalContext' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetExternalContext@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='b2a8f88c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextReportErrorVa' mangled-name='TfLiteOpaqueContextReportErrorVa' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextReportErrorVa@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b7f2d5e6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextReportError' mangled-name='TfLiteOpaqueContextReportError' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextReportError@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='TfLiteOpaqueTensorBuilder' is-struct='yes' visibility='default' is-declaration-only='yes' id='1999f7fc'/>
    <function-decl name='TfLiteOpaqueTensorBuilderCreate' mangled-name='TfLiteOpaqueTensorBuilderCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorBuilderCreate@@VERS_1.0'>
      <return type-id='d5ca571a'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorBuilderDelete' mangled-name='TfLiteOpaqueTensorBuilderDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorBuilderDelete@@VERS_1.0'>
      <parameter type-id='d5ca571a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorBuilderSetType' mangled-name='TfLiteOpaqueTensorBuilderSetType' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorBuilderSetType@@VERS_1.0'>
      <parameter type-id='d5ca571a'/>
      <parameter type-id='8c415fbe'/>
      <return type-id='d5ca571a'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorBuilderSetData' mangled-name='TfLiteOpaqueTensorBuilderSetData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorBuilderSetData@@VERS_1.0'>
      <parameter type-id='d5ca571a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='d5ca571a'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorBuilderSetAllocationType' mangled-name='TfLiteOpaqueTensorBuilderSetAllocationType' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorBuilderSetAllocationType@@VERS_1.0'>
      <parameter type-id='d5ca571a'/>
      <parameter type-id='554139ec'/>
      <return type-id='d5ca571a'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorBuilderSetQuantizationParams' mangled-name='TfLiteOpaqueTensorBuilderSetQuantizationParams' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorBuilderSetQuantizationParams@@VERS_1.0'>
      <parameter type-id='d5ca571a'/>
      <parameter type-id='5bad4f95'/>
      <return type-id='d5ca571a'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorBuilderSetQuantization' mangled-name='TfLiteOpaqueTensorBuilderSetQuantization' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorBuilderSetQuantization@@VERS_1.0'>
      <parameter type-id='d5ca571a'/>
      <parameter type-id='cf8b2057'/>
      <return type-id='d5ca571a'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextAddTensor' mangled-name='TfLiteOpaqueContextAddTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextAddTensor@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='d5ca571a'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetExecutionPlan' mangled-name='TfLiteOpaqueContextGetExecutionPlan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetExecutionPlan@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='60eb1909'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetNodeAndRegistration' mangled-name='TfLiteOpaqueContextGetNodeAndRegistration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetNodeAndRegistration@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='dc22ce00'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextReplaceNodeSubsetsWithDelegateKernels' mangled-name='TfLiteOpaqueContextReplaceNodeSubsetsWithDelegateKernels' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextReplaceNodeSubsetsWithDelegateKernels@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='e5fa4042'/>
      <parameter type-id='0e84492f'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextAcquireSubgraphContext' mangled-name='TfLiteOpaqueContextAcquireSubgraphContext' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextAcquireSubgraphContext@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='0909bffb'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextReleaseSubgraphContext' mangled-name='TfLiteOpaqueContextReleaseSubgraphContext' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextReleaseSubgraphContext@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextMarkSubgraphAsDelegationSkippable' mangled-name='TfLiteOpaqueContextMarkSubgraphAsDelegationSkippable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextMarkSubgraphAsDelegationSkippable@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueContextGetNodeInitDataMmapInfo' mangled-name='TfLiteOpaqueContextGetNodeInitDataMmapInfo' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueContextGetNodeInitDataMmapInfo@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='7292109c'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='dc0e2460'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='opaque_node.c' language='LANG_C11'>
    <qualified-type-def type-id='75da59ec' const='yes' id='17275abc'/>
    <pointer-type-def type-id='17275abc' size-in-bits='64' id='08f39a22'/>
    <class-decl name='TfLiteOpaqueContext' is-struct='yes' visibility='default' is-declaration-only='yes' id='ac9904c5'/>
    <class-decl name='TfLiteOpaqueNode' is-struct='yes' visibility='default' is-declaration-only='yes' id='88b2907d'/>
    <class-decl name='TfLiteOpaqueTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='0e88eadb'/>
    <function-decl name='TfLiteOpaqueNodeNumberOfInputs' mangled-name='TfLiteOpaqueNodeNumberOfInputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeNumberOfInputs@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeNumberOfOutputs' mangled-name='TfLiteOpaqueNodeNumberOfOutputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeNumberOfOutputs@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeGetInputTensorIndex' mangled-name='TfLiteOpaqueNodeGetInputTensorIndex' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeGetInputTensorIndex@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeGetOutputTensorIndex' mangled-name='TfLiteOpaqueNodeGetOutputTensorIndex' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeGetOutputTensorIndex@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeGetInput' mangled-name='TfLiteOpaqueNodeGetInput' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeGetInput@@VERS_1.0'>
      <parameter type-id='10939c1a'/>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='08f39a22'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeGetOutput' mangled-name='TfLiteOpaqueNodeGetOutput' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeGetOutput@@VERS_1.0'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='2e8dbc31'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeInputs' mangled-name='TfLiteOpaqueNodeInputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeInputs@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='a6a0d755'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeOutputs' mangled-name='TfLiteOpaqueNodeOutputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeOutputs@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='a6a0d755'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeTemporaries' mangled-name='TfLiteOpaqueNodeTemporaries' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeTemporaries@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='a6a0d755'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeSetTemporaries' mangled-name='TfLiteOpaqueNodeSetTemporaries' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeSetTemporaries@@VERS_1.0'>
      <parameter type-id='0fcaba2a'/>
      <parameter type-id='6d60f45d'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeGetUserData' mangled-name='TfLiteOpaqueNodeGetUserData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeGetUserData@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeGetBuiltinData' mangled-name='TfLiteOpaqueNodeGetBuiltinData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeGetBuiltinData@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueNodeGetCustomInitialData' mangled-name='TfLiteOpaqueNodeGetCustomInitialData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueNodeGetCustomInitialData@@VERS_1.0'>
      <parameter type-id='7711ac9d'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='opaque_tensor.c' language='LANG_C11'>
    <enum-decl name='TfLiteAllocationStrategy' id='f9434f55'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteAllocationStrategyUnknown' value='0'/>
      <enumerator name='kTfLiteAllocationStrategyNone' value='1'/>
      <enumerator name='kTfLiteAllocationStrategyMMap' value='2'/>
      <enumerator name='kTfLiteAllocationStrategyArena' value='3'/>
      <enumerator name='kTfLiteAllocationStrategyMalloc' value='4'/>
      <enumerator name='kTfLiteAllocationStrategyNew' value='5'/>
    </enum-decl>
    <enum-decl name='TfLiteRunStability' id='b77c8532'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteRunStabilityUnknown' value='0'/>
      <enumerator name='kTfLiteRunStabilityUnstable' value='1'/>
      <enumerator name='kTfLiteRunStabilitySingleRun' value='2'/>
      <enumerator name='kTfLiteRunStabilityAcrossRuns' value='3'/>
    </enum-decl>
    <enum-decl name='TfLiteRunStep' id='584d08a9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteRunStepUnknown' value='0'/>
      <enumerator name='kTfLiteRunStepInit' value='1'/>
      <enumerator name='kTfLiteRunStepPrepare' value='2'/>
      <enumerator name='kTfLiteRunStepEval' value='3'/>
    </enum-decl>
    <typedef-decl name='TfLiteAllocationStrategy' type-id='f9434f55' id='a209c859'/>
    <typedef-decl name='TfLiteRunStability' type-id='b77c8532' id='4d69f6de'/>
    <typedef-decl name='TfLiteRunStep' type-id='584d08a9' id='2f190c45'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <class-decl name='TfLiteOpaqueTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='0e88eadc'/>
    <function-decl name='TfLiteOpaqueTensorType' mangled-name='TfLiteOpaqueTensorType' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorType@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='8c415fbe'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorNumDims' mangled-name='TfLiteOpaqueTensorNumDims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorNumDims@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorByteSize' mangled-name='TfLiteOpaqueTensorByteSize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorByteSize@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorData' mangled-name='TfLiteOpaqueTensorData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorData@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorName' mangled-name='TfLiteOpaqueTensorName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorName@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetQuantizationParams' mangled-name='TfLiteOpaqueTensorGetQuantizationParams' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetQuantizationParams@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='5bad4f95'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetAllocationStrategy' mangled-name='TfLiteOpaqueTensorGetAllocationStrategy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetAllocationStrategy@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='a209c859'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetBufferAddressStability' mangled-name='TfLiteOpaqueTensorGetBufferAddressStability' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetBufferAddressStability@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='4d69f6de'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetDataStability' mangled-name='TfLiteOpaqueTensorGetDataStability' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetDataStability@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='4d69f6de'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetDataKnownStep' mangled-name='TfLiteOpaqueTensorGetDataKnownStep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetDataKnownStep@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='2f190c45'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetShapeKnownStep' mangled-name='TfLiteOpaqueTensorGetShapeKnownStep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetShapeKnownStep@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='2f190c45'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorDim' mangled-name='TfLiteOpaqueTensorDim' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorDim@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorIsVariable' mangled-name='TfLiteOpaqueTensorIsVariable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorIsVariable@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetAllocationType' mangled-name='TfLiteOpaqueTensorGetAllocationType' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetAllocationType@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='554139ec'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetQuantization' mangled-name='TfLiteOpaqueTensorGetQuantization' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetQuantization@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='cf8b2057'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetNumDimsSignature' mangled-name='TfLiteOpaqueTensorGetNumDimsSignature' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetNumDimsSignature@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <parameter type-id='4aafb922'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetDimSignature' mangled-name='TfLiteOpaqueTensorGetDimSignature' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetDimSignature@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='4aafb922'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorCopyFromBuffer' mangled-name='TfLiteOpaqueTensorCopyFromBuffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorCopyFromBuffer@@VERS_1.0'>
      <parameter type-id='2e8dbc31'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorCopyToBuffer' mangled-name='TfLiteOpaqueTensorCopyToBuffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorCopyToBuffer@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorSetAllocationTypeToDynamic' mangled-name='TfLiteOpaqueTensorSetAllocationTypeToDynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorSetAllocationTypeToDynamic@@VERS_1.0'>
      <parameter type-id='2e8dbc31'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorSetNonCpuAllocation' mangled-name='TfLiteOpaqueTensorSetNonCpuAllocation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorSetNonCpuAllocation@@VERS_1.0'>
      <parameter type-id='2e8dbc31'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetStringCount' mangled-name='TfLiteOpaqueTensorGetStringCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetStringCount@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorGetString' mangled-name='TfLiteOpaqueTensorGetString' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorGetString@@VERS_1.0'>
      <parameter type-id='08f39a22'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7292109c'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorWriteStrings' mangled-name='TfLiteOpaqueTensorWriteStrings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorWriteStrings@@VERS_1.0'>
      <parameter type-id='2e8dbc31'/>
      <parameter type-id='13956559'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='6d60f45d'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOpaqueTensorWriteString' mangled-name='TfLiteOpaqueTensorWriteString' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOpaqueTensorWriteString@@VERS_1.0'>
      <parameter type-id='2e8dbc31'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='dc0e2460'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='operator.c' language='LANG_C11'>
    <enum-decl name='TfLiteBuiltinOperator' id='e1d7eae5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='kTfLiteBuiltinAdd' value='0'/>
      <enumerator name='kTfLiteBuiltinAveragePool2d' value='1'/>
      <enumerator name='kTfLiteBuiltinConcatenation' value='2'/>
      <enumerator name='kTfLiteBuiltinConv2d' value='3'/>
      <enumerator name='kTfLiteBuiltinDepthwiseConv2d' value='4'/>
      <enumerator name='kTfLiteBuiltinDepthToSpace' value='5'/>
      <enumerator name='kTfLiteBuiltinDequantize' value='6'/>
      <enumerator name='kTfLiteBuiltinEmbeddingLookup' value='7'/>
      <enumerator name='kTfLiteBuiltinFloor' value='8'/>
      <enumerator name='kTfLiteBuiltinFullyConnected' value='9'/>
      <enumerator name='kTfLiteBuiltinHashtableLookup' value='10'/>
      <enumerator name='kTfLiteBuiltinL2Normalization' value='11'/>
      <enumerator name='kTfLiteBuiltinL2Pool2d' value='12'/>
      <enumerator name='kTfLiteBuiltinLocalResponseNormalization' value='13'/>
      <enumerator name='kTfLiteBuiltinLogistic' value='14'/>
      <enumerator name='kTfLiteBuiltinLshProjection' value='15'/>
      <enumerator name='kTfLiteBuiltinLstm' value='16'/>
      <enumerator name='kTfLiteBuiltinMaxPool2d' value='17'/>
      <enumerator name='kTfLiteBuiltinMul' value='18'/>
      <enumerator name='kTfLiteBuiltinRelu' value='19'/>
      <enumerator name='kTfLiteBuiltinReluN1To1' value='20'/>
      <enumerator name='kTfLiteBuiltinRelu6' value='21'/>
      <enumerator name='kTfLiteBuiltinReshape' value='22'/>
      <enumerator name='kTfLiteBuiltinResizeBilinear' value='23'/>
      <enumerator name='kTfLiteBuiltinRnn' value='24'/>
      <enumerator name='kTfLiteBuiltinSoftmax' value='25'/>
      <enumerator name='kTfLiteBuiltinSpaceToDepth' value='26'/>
      <enumerator name='kTfLiteBuiltinSvdf' value='27'/>
      <enumerator name='kTfLiteBuiltinTanh' value='28'/>
      <enumerator name='kTfLiteBuiltinConcatEmbeddings' value='29'/>
      <enumerator name='kTfLiteBuiltinSkipGram' value='30'/>
      <enumerator name='kTfLiteBuiltinCall' value='31'/>
      <enumerator name='kTfLiteBuiltinCustom' value='32'/>
      <enumerator name='kTfLiteBuiltinEmbeddingLookupSparse' value='33'/>
      <enumerator name='kTfLiteBuiltinPad' value='34'/>
      <enumerator name='kTfLiteBuiltinUnidirectionalSequenceRnn' value='35'/>
      <enumerator name='kTfLiteBuiltinGather' value='36'/>
      <enumerator name='kTfLiteBuiltinBatchToSpaceNd' value='37'/>
      <enumerator name='kTfLiteBuiltinSpaceToBatchNd' value='38'/>
      <enumerator name='kTfLiteBuiltinTranspose' value='39'/>
      <enumerator name='kTfLiteBuiltinMean' value='40'/>
      <enumerator name='kTfLiteBuiltinSub' value='41'/>
      <enumerator name='kTfLiteBuiltinDiv' value='42'/>
      <enumerator name='kTfLiteBuiltinSqueeze' value='43'/>
      <enumerator name='kTfLiteBuiltinUnidirectionalSequenceLstm' value='44'/>
      <enumerator name='kTfLiteBuiltinStridedSlice' value='45'/>
      <enumerator name='kTfLiteBuiltinBidirectionalSequenceRnn' value='46'/>
      <enumerator name='kTfLiteBuiltinExp' value='47'/>
      <enumerator name='kTfLiteBuiltinTopkV2' value='48'/>
      <enumerator name='kTfLiteBuiltinSplit' value='49'/>
      <enumerator name='kTfLiteBuiltinLogSoftmax' value='50'/>
      <enumerator name='kTfLiteBuiltinDelegate' value='51'/>
      <enumerator name='kTfLiteBuiltinBidirectionalSequenceLstm' value='52'/>
      <enumerator name='kTfLiteBuiltinCast' value='53'/>
      <enumerator name='kTfLiteBuiltinPrelu' value='54'/>
      <enumerator name='kTfLiteBuiltinMaximum' value='55'/>
      <enumerator name='kTfLiteBuiltinArgMax' value='56'/>
      <enumerator name='kTfLiteBuiltinMinimum' value='57'/>
      <enumerator name='kTfLiteBuiltinLess' value='58'/>
      <enumerator name='kTfLiteBuiltinNeg' value='59'/>
      <enumerator name='kTfLiteBuiltinPadv2' value='60'/>
      <enumerator name='kTfLiteBuiltinGreater' value='61'/>
      <enumerator name='kTfLiteBuiltinGreaterEqual' value='62'/>
      <enumerator name='kTfLiteBuiltinLessEqual' value='63'/>
      <enumerator name='kTfLiteBuiltinSelect' value='64'/>
      <enumerator name='kTfLiteBuiltinSlice' value='65'/>
      <enumerator name='kTfLiteBuiltinSin' value='66'/>
      <enumerator name='kTfLiteBuiltinTransposeConv' value='67'/>
      <enumerator name='kTfLiteBuiltinSparseToDense' value='68'/>
      <enumerator name='kTfLiteBuiltinTile' value='69'/>
      <enumerator name='kTfLiteBuiltinExpandDims' value='70'/>
      <enumerator name='kTfLiteBuiltinEqual' value='71'/>
      <enumerator name='kTfLiteBuiltinNotEqual' value='72'/>
      <enumerator name='kTfLiteBuiltinLog' value='73'/>
      <enumerator name='kTfLiteBuiltinSum' value='74'/>
      <enumerator name='kTfLiteBuiltinSqrt' value='75'/>
      <enumerator name='kTfLiteBuiltinRsqrt' value='76'/>
      <enumerator name='kTfLiteBuiltinShape' value='77'/>
      <enumerator name='kTfLiteBuiltinPow' value='78'/>
      <enumerator name='kTfLiteBuiltinArgMin' value='79'/>
      <enumerator name='kTfLiteBuiltinFakeQuant' value='80'/>
      <enumerator name='kTfLiteBuiltinReduceProd' value='81'/>
      <enumerator name='kTfLiteBuiltinReduceMax' value='82'/>
      <enumerator name='kTfLiteBuiltinPack' value='83'/>
      <enumerator name='kTfLiteBuiltinLogicalOr' value='84'/>
      <enumerator name='kTfLiteBuiltinOneHot' value='85'/>
      <enumerator name='kTfLiteBuiltinLogicalAnd' value='86'/>
      <enumerator name='kTfLiteBuiltinLogicalNot' value='87'/>
      <enumerator name='kTfLiteBuiltinUnpack' value='88'/>
      <enumerator name='kTfLiteBuiltinReduceMin' value='89'/>
      <enumerator name='kTfLiteBuiltinFloorDiv' value='90'/>
      <enumerator name='kTfLiteBuiltinReduceAny' value='91'/>
      <enumerator name='kTfLiteBuiltinSquare' value='92'/>
      <enumerator name='kTfLiteBuiltinZerosLike' value='93'/>
      <enumerator name='kTfLiteBuiltinFill' value='94'/>
      <enumerator name='kTfLiteBuiltinFloorMod' value='95'/>
      <enumerator name='kTfLiteBuiltinRange' value='96'/>
      <enumerator name='kTfLiteBuiltinResizeNearestNeighbor' value='97'/>
      <enumerator name='kTfLiteBuiltinLeakyRelu' value='98'/>
      <enumerator name='kTfLiteBuiltinSquaredDifference' value='99'/>
      <enumerator name='kTfLiteBuiltinMirrorPad' value='100'/>
      <enumerator name='kTfLiteBuiltinAbs' value='101'/>
      <enumerator name='kTfLiteBuiltinSplitV' value='102'/>
      <enumerator name='kTfLiteBuiltinUnique' value='103'/>
      <enumerator name='kTfLiteBuiltinCeil' value='104'/>
      <enumerator name='kTfLiteBuiltinReverseV2' value='105'/>
      <enumerator name='kTfLiteBuiltinAddN' value='106'/>
      <enumerator name='kTfLiteBuiltinGatherNd' value='107'/>
      <enumerator name='kTfLiteBuiltinCos' value='108'/>
      <enumerator name='kTfLiteBuiltinWhere' value='109'/>
      <enumerator name='kTfLiteBuiltinRank' value='110'/>
      <enumerator name='kTfLiteBuiltinElu' value='111'/>
      <enumerator name='kTfLiteBuiltinReverseSequence' value='112'/>
      <enumerator name='kTfLiteBuiltinMatrixDiag' value='113'/>
      <enumerator name='kTfLiteBuiltinQuantize' value='114'/>
      <enumerator name='kTfLiteBuiltinMatrixSetDiag' value='115'/>
      <enumerator name='kTfLiteBuiltinRound' value='116'/>
      <enumerator name='kTfLiteBuiltinHardSwish' value='117'/>
      <enumerator name='kTfLiteBuiltinIf' value='118'/>
      <enumerator name='kTfLiteBuiltinWhile' value='119'/>
      <enumerator name='kTfLiteBuiltinNonMaxSuppressionV4' value='120'/>
      <enumerator name='kTfLiteBuiltinNonMaxSuppressionV5' value='121'/>
      <enumerator name='kTfLiteBuiltinScatterNd' value='122'/>
      <enumerator name='kTfLiteBuiltinSelectV2' value='123'/>
      <enumerator name='kTfLiteBuiltinDensify' value='124'/>
      <enumerator name='kTfLiteBuiltinSegmentSum' value='125'/>
      <enumerator name='kTfLiteBuiltinBatchMatmul' value='126'/>
      <enumerator name='kTfLiteBuiltinPlaceholderForGreaterOpCodes' value='127'/>
      <enumerator name='kTfLiteBuiltinCumsum' value='128'/>
      <enumerator name='kTfLiteBuiltinCallOnce' value='129'/>
      <enumerator name='kTfLiteBuiltinBroadcastTo' value='130'/>
      <enumerator name='kTfLiteBuiltinRfft2d' value='131'/>
      <enumerator name='kTfLiteBuiltinConv3d' value='132'/>
      <enumerator name='kTfLiteBuiltinImag' value='133'/>
      <enumerator name='kTfLiteBuiltinReal' value='134'/>
      <enumerator name='kTfLiteBuiltinComplexAbs' value='135'/>
      <enumerator name='kTfLiteBuiltinHashtable' value='136'/>
      <enumerator name='kTfLiteBuiltinHashtableFind' value='137'/>
      <enumerator name='kTfLiteBuiltinHashtableImport' value='138'/>
      <enumerator name='kTfLiteBuiltinHashtableSize' value='139'/>
      <enumerator name='kTfLiteBuiltinReduceAll' value='140'/>
      <enumerator name='kTfLiteBuiltinConv3dTranspose' value='141'/>
      <enumerator name='kTfLiteBuiltinVarHandle' value='142'/>
      <enumerator name='kTfLiteBuiltinReadVariable' value='143'/>
      <enumerator name='kTfLiteBuiltinAssignVariable' value='144'/>
      <enumerator name='kTfLiteBuiltinBroadcastArgs' value='145'/>
      <enumerator name='kTfLiteBuiltinRandomStandardNormal' value='146'/>
      <enumerator name='kTfLiteBuiltinBucketize' value='147'/>
      <enumerator name='kTfLiteBuiltinRandomUniform' value='148'/>
      <enumerator name='kTfLiteBuiltinMultinomial' value='149'/>
      <enumerator name='kTfLiteBuiltinGelu' value='150'/>
      <enumerator name='kTfLiteBuiltinDynamicUpdateSlice' value='151'/>
      <enumerator name='kTfLiteBuiltinRelu0To1' value='152'/>
      <enumerator name='kTfLiteBuiltinUnsortedSegmentProd' value='153'/>
      <enumerator name='kTfLiteBuiltinUnsortedSegmentMax' value='154'/>
      <enumerator name='kTfLiteBuiltinUnsortedSegmentSum' value='155'/>
      <enumerator name='kTfLiteBuiltinAtan2' value='156'/>
      <enumerator name='kTfLiteBuiltinUnsortedSegmentMin' value='157'/>
      <enumerator name='kTfLiteBuiltinSign' value='158'/>
      <enumerator name='kTfLiteBuiltinBitcast' value='159'/>
      <enumerator name='kTfLiteBuiltinBitwiseXor' value='160'/>
      <enumerator name='kTfLiteBuiltinRightShift' value='161'/>
      <enumerator name='kTfLiteBuiltinStablehloLogistic' value='162'/>
      <enumerator name='kTfLiteBuiltinStablehloAdd' value='163'/>
      <enumerator name='kTfLiteBuiltinStablehloDivide' value='164'/>
      <enumerator name='kTfLiteBuiltinStablehloMultiply' value='165'/>
      <enumerator name='kTfLiteBuiltinStablehloMaximum' value='166'/>
      <enumerator name='kTfLiteBuiltinStablehloReshape' value='167'/>
      <enumerator name='kTfLiteBuiltinStablehloClamp' value='168'/>
      <enumerator name='kTfLiteBuiltinStablehloConcatenate' value='169'/>
      <enumerator name='kTfLiteBuiltinStablehloBroadcastInDim' value='170'/>
      <enumerator name='kTfLiteBuiltinStablehloConvolution' value='171'/>
      <enumerator name='kTfLiteBuiltinStablehloSlice' value='172'/>
      <enumerator name='kTfLiteBuiltinStablehloCustomCall' value='173'/>
      <enumerator name='kTfLiteBuiltinStablehloReduce' value='174'/>
      <enumerator name='kTfLiteBuiltinStablehloAbs' value='175'/>
      <enumerator name='kTfLiteBuiltinStablehloAnd' value='176'/>
      <enumerator name='kTfLiteBuiltinStablehloCosine' value='177'/>
      <enumerator name='kTfLiteBuiltinStablehloExponential' value='178'/>
      <enumerator name='kTfLiteBuiltinStablehloFloor' value='179'/>
      <enumerator name='kTfLiteBuiltinStablehloLog' value='180'/>
      <enumerator name='kTfLiteBuiltinStablehloMinimum' value='181'/>
      <enumerator name='kTfLiteBuiltinStablehloNegate' value='182'/>
      <enumerator name='kTfLiteBuiltinStablehloOr' value='183'/>
      <enumerator name='kTfLiteBuiltinStablehloPower' value='184'/>
      <enumerator name='kTfLiteBuiltinStablehloRemainder' value='185'/>
      <enumerator name='kTfLiteBuiltinStablehloRsqrt' value='186'/>
      <enumerator name='kTfLiteBuiltinStablehloSelect' value='187'/>
      <enumerator name='kTfLiteBuiltinStablehloSubtract' value='188'/>
      <enumerator name='kTfLiteBuiltinStablehloTanh' value='189'/>
      <enumerator name='kTfLiteBuiltinStablehloScatter' value='190'/>
      <enumerator name='kTfLiteBuiltinStablehloCompare' value='191'/>
      <enumerator name='kTfLiteBuiltinStablehloConvert' value='192'/>
      <enumerator name='kTfLiteBuiltinStablehloDynamicSlice' value='193'/>
      <enumerator name='kTfLiteBuiltinStablehloDynamicUpdateSlice' value='194'/>
      <enumerator name='kTfLiteBuiltinStablehloPad' value='195'/>
      <enumerator name='kTfLiteBuiltinStablehloIota' value='196'/>
      <enumerator name='kTfLiteBuiltinStablehloDotGeneral' value='197'/>
      <enumerator name='kTfLiteBuiltinStablehloReduceWindow' value='198'/>
      <enumerator name='kTfLiteBuiltinStablehloSort' value='199'/>
      <enumerator name='kTfLiteBuiltinStablehloWhile' value='200'/>
      <enumerator name='kTfLiteBuiltinStablehloGather' value='201'/>
      <enumerator name='kTfLiteBuiltinStablehloTranspose' value='202'/>
      <enumerator name='kTfLiteBuiltinDilate' value='203'/>
      <enumerator name='kTfLiteBuiltinStablehloRngBitGenerator' value='204'/>
      <enumerator name='kTfLiteBuiltinReduceWindow' value='205'/>
      <enumerator name='kTfLiteBuiltinStablehloComposite' value='206'/>
      <enumerator name='kTfLiteBuiltinStablehloShiftLeft' value='207'/>
      <enumerator name='kTfLiteBuiltinStablehloCbrt' value='208'/>
      <enumerator name='kTfLiteBuiltinStablehloCase' value='209'/>
    </enum-decl>
    <typedef-decl name='TfLiteBuiltinOperator' type-id='e1d7eae5' id='dc134341'/>
    <pointer-type-def type-id='5d4cbbfc' size-in-bits='64' id='04539c36'/>
    <pointer-type-def type-id='52c86e08' size-in-bits='64' id='319c88f2'/>
    <pointer-type-def type-id='57ca41fe' size-in-bits='64' id='b27ed718'/>
    <pointer-type-def type-id='eca5ab2a' size-in-bits='64' id='a8b0cd24'/>
    <pointer-type-def type-id='c4efaef2' size-in-bits='64' id='435e4cac'/>
    <pointer-type-def type-id='98c735ec' size-in-bits='64' id='0ebe00fe'/>
    <pointer-type-def type-id='781f22ff' size-in-bits='64' id='3be640a3'/>
    <pointer-type-def type-id='8de12fed' size-in-bits='64' id='5ab02ff1'/>
    <class-decl name='TfLiteAsyncKernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='f86fdbf9'/>
    <class-decl name='TfLiteOpaqueContext' is-struct='yes' visibility='default' is-declaration-only='yes' id='ac9904c6'/>
    <class-decl name='TfLiteOpaqueNode' is-struct='yes' visibility='default' is-declaration-only='yes' id='88b2907e'/>
    <function-decl name='TfLiteOperatorCreate' mangled-name='TfLiteOperatorCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorCreate@@VERS_1.0'>
      <parameter type-id='dc134341'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorDelete' mangled-name='TfLiteOperatorDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorDelete@@VERS_1.0'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorGetBuiltInCode' mangled-name='TfLiteOperatorGetBuiltInCode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorGetBuiltInCode@@VERS_1.0'>
      <return type-id='dc134341'/>
    </function-decl>
    <function-decl name='TfLiteOperatorGetCustomName' mangled-name='TfLiteOperatorGetCustomName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorGetCustomName@@VERS_1.0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteOperatorGetVersion' mangled-name='TfLiteOperatorGetVersion' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorGetVersion@@VERS_1.0'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteOperatorGetUserData' mangled-name='TfLiteOperatorGetUserData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorGetUserData@@VERS_1.0'>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetInit' mangled-name='TfLiteOperatorSetInit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetInit@@VERS_1.0'>
      <parameter type-id='3be640a3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetInitWithData' mangled-name='TfLiteOperatorSetInitWithData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetInitWithData@@VERS_1.0'>
      <parameter type-id='5ab02ff1'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetFree' mangled-name='TfLiteOperatorSetFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetFree@@VERS_1.0'>
      <parameter type-id='435e4cac'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetFreeWithData' mangled-name='TfLiteOperatorSetFreeWithData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetFreeWithData@@VERS_1.0'>
      <parameter type-id='0ebe00fe'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetPrepare' mangled-name='TfLiteOperatorSetPrepare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetPrepare@@VERS_1.0'>
      <parameter type-id='b27ed718'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetPrepareWithData' mangled-name='TfLiteOperatorSetPrepareWithData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetPrepareWithData@@VERS_1.0'>
      <parameter type-id='a8b0cd24'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetInvoke' mangled-name='TfLiteOperatorSetInvoke' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetInvoke@@VERS_1.0'>
      <parameter type-id='b27ed718'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetInvokeWithData' mangled-name='TfLiteOperatorSetInvokeWithData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetInvokeWithData@@VERS_1.0'>
      <parameter type-id='a8b0cd24'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetAsyncKernel' mangled-name='TfLiteOperatorSetAsyncKernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetAsyncKernel@@VERS_1.0'>
      <parameter type-id='04539c36'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetAsyncKernelWithData' mangled-name='TfLiteOperatorSetAsyncKernelWithData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetAsyncKernelWithData@@VERS_1.0'>
      <parameter type-id='319c88f2'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteOperatorSetInplaceOperator' mangled-name='TfLiteOperatorSetInplaceOperator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteOperatorSetInplaceOperator@@VERS_1.0'>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteKernelInitFailed' mangled-name='TfLiteKernelInitFailed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteKernelInitFailed@@VERS_1.0'>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-type size-in-bits='64' id='5d4cbbfc'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='0fcaba2a'/>
      <return type-id='c8933a6e'/>
    </function-type>
    <function-type size-in-bits='64' id='52c86e08'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='0fcaba2a'/>
      <return type-id='c8933a6e'/>
    </function-type>
    <function-type size-in-bits='64' id='57ca41fe'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='0fcaba2a'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='eca5ab2a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='0fcaba2a'/>
      <return type-id='dc0e2460'/>
    </function-type>
    <function-type size-in-bits='64' id='c4efaef2'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='98c735ec'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='781f22ff'>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='8de12fed'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='03d9e8d3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='options.c' language='LANG_C11'>
    <class-decl name='TfLiteRegistration_V1' size-in-bits='512' is-struct='yes' visibility='default' id='53fca8ea'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='init' type-id='dbfe0c8e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='free' type-id='4f54e791' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='prepare' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='invoke' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='profiling_string' type-id='0914bd02' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='builtin_code' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='custom_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='version' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteRegistration_V2' size-in-bits='576' is-struct='yes' visibility='default' id='52fca757'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='init' type-id='dbfe0c8e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='free' type-id='4f54e791' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='prepare' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='invoke' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='profiling_string' type-id='0914bd02' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='builtin_code' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='custom_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='version' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='TfLiteRegistration_V3' size-in-bits='640' is-struct='yes' visibility='default' id='51fca5c4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='init' type-id='dbfe0c8e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='free' type-id='4f54e791' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='prepare' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='invoke' type-id='f3478d54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='profiling_string' type-id='0914bd02' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='builtin_code' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='custom_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='version' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='async_kernel' type-id='1212a47a' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='TfLiteRegistration_V1' type-id='53fca8ea' id='60c35491'/>
    <typedef-decl name='TfLiteRegistration_V2' type-id='52fca757' id='5dc34fd8'/>
    <typedef-decl name='TfLiteRegistration_V3' type-id='51fca5c4' id='5ec3516b'/>
    <pointer-type-def type-id='c06a95d6' size-in-bits='64' id='8bbcf2e3'/>
    <pointer-type-def type-id='9fbbb522' size-in-bits='64' id='d3ebc240'/>
    <qualified-type-def type-id='371aa887' const='yes' id='40fa4bf7'/>
    <pointer-type-def type-id='40fa4bf7' size-in-bits='64' id='27056ce7'/>
    <pointer-type-def type-id='73c8bb32' size-in-bits='64' id='e8a4ace4'/>
    <pointer-type-def type-id='9c47b85d' size-in-bits='64' id='c2036119'/>
    <qualified-type-def type-id='60c35491' const='yes' id='a9732841'/>
    <pointer-type-def type-id='a9732841' size-in-bits='64' id='2b48a071'/>
    <pointer-type-def type-id='a1af14f0' size-in-bits='64' id='5b40bb92'/>
    <pointer-type-def type-id='d3172edb' size-in-bits='64' id='9075786f'/>
    <qualified-type-def type-id='5dc34fd8' const='yes' id='a6732388'/>
    <pointer-type-def type-id='a6732388' size-in-bits='64' id='a9411806'/>
    <pointer-type-def type-id='d4e7d08f' size-in-bits='64' id='ab86eba3'/>
    <pointer-type-def type-id='0b361d3a' size-in-bits='64' id='543567ac'/>
    <qualified-type-def type-id='5ec3516b' const='yes' id='a773251b'/>
    <pointer-type-def type-id='a773251b' size-in-bits='64' id='cb438c23'/>
    <pointer-type-def type-id='c4f90006' size-in-bits='64' id='9212ab38'/>
    <pointer-type-def type-id='33fb40e9' size-in-bits='64' id='a211fc25'/>
    <pointer-type-def type-id='10721eaa' size-in-bits='64' id='b07dc7cc'/>
    <pointer-type-def type-id='8570a21a' size-in-bits='64' id='dc62c7f4'/>
    <class-decl name='TfLiteAsyncKernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='f86fdbfa'/>
    <class-decl name='TfLiteTelemetryProfilerStruct' is-struct='yes' visibility='default' is-declaration-only='yes' id='9fbbb522'/>
    <function-decl name='TfLiteInterpreterOptionsCreate' mangled-name='TfLiteInterpreterOptionsCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsCreate@@VERS_1.0'>
      <return type-id='8bbcf2e3'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsDelete' mangled-name='TfLiteInterpreterOptionsDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsDelete@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsCopy' mangled-name='TfLiteInterpreterOptionsCopy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsCopy@@VERS_1.0'>
      <parameter type-id='61b94544'/>
      <return type-id='8bbcf2e3'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetNumThreads' mangled-name='TfLiteInterpreterOptionsSetNumThreads' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetNumThreads@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetErrorReporter' mangled-name='TfLiteInterpreterOptionsSetErrorReporter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetErrorReporter@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='79dca801'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsEnableCancellation' mangled-name='TfLiteInterpreterOptionsEnableCancellation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsEnableCancellation@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='c894953d'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsAddDelegate' mangled-name='TfLiteInterpreterOptionsAddDelegate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsAddDelegate@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='0e84492f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsAddOperator' mangled-name='TfLiteInterpreterOptionsAddOperator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsAddOperator@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsAddCustomOp' mangled-name='TfLiteInterpreterOptionsAddCustomOp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsAddCustomOp@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='27056ce7'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsAddBuiltinOp' mangled-name='TfLiteInterpreterOptionsAddBuiltinOp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsAddBuiltinOp@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='dc134341'/>
      <parameter type-id='27056ce7'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetOpResolver' mangled-name='TfLiteInterpreterOptionsSetOpResolver' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetOpResolver@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='c2036119'/>
      <parameter type-id='e8a4ace4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetOpResolverV1' mangled-name='TfLiteInterpreterOptionsSetOpResolverV1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetOpResolverV1@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='9075786f'/>
      <parameter type-id='5b40bb92'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetOpResolverV2' mangled-name='TfLiteInterpreterOptionsSetOpResolverV2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetOpResolverV2@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='543567ac'/>
      <parameter type-id='ab86eba3'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetOpResolverV3' mangled-name='TfLiteInterpreterOptionsSetOpResolverV3' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetOpResolverV3@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='a211fc25'/>
      <parameter type-id='9212ab38'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetOpResolverExternalWithFallback' mangled-name='TfLiteInterpreterOptionsSetOpResolverExternalWithFallback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetOpResolverExternalWithFallback@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='dc62c7f4'/>
      <parameter type-id='b07dc7cc'/>
      <parameter type-id='c2036119'/>
      <parameter type-id='e8a4ace4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetOpResolverExternal' mangled-name='TfLiteInterpreterOptionsSetOpResolverExternal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetOpResolverExternal@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='dc62c7f4'/>
      <parameter type-id='b07dc7cc'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetUseNNAPI' mangled-name='TfLiteInterpreterOptionsSetUseNNAPI' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetUseNNAPI@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsSetTelemetryProfiler' mangled-name='TfLiteInterpreterOptionsSetTelemetryProfiler' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsSetTelemetryProfiler@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <parameter type-id='d3ebc240'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='73c8bb32'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='27056ce7'/>
    </function-type>
    <function-type size-in-bits='64' id='9c47b85d'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='dc134341'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='27056ce7'/>
    </function-type>
    <function-type size-in-bits='64' id='a1af14f0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='2b48a071'/>
    </function-type>
    <function-type size-in-bits='64' id='d3172edb'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='dc134341'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='2b48a071'/>
    </function-type>
    <function-type size-in-bits='64' id='d4e7d08f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='a9411806'/>
    </function-type>
    <function-type size-in-bits='64' id='0b361d3a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='dc134341'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='a9411806'/>
    </function-type>
    <function-type size-in-bits='64' id='c4f90006'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='cb438c23'/>
    </function-type>
    <function-type size-in-bits='64' id='33fb40e9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='dc134341'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='cb438c23'/>
    </function-type>
    <function-type size-in-bits='64' id='10721eaa'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8570a21a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='registration_external.c' language='LANG_C11'>
    <class-decl name='TfLiteAsyncKernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='f86fdbfb'/>
    <class-decl name='TfLiteInterpreterOptions' is-struct='yes' visibility='default' is-declaration-only='yes' id='008db644'/>
    <class-decl name='TfLiteOpaqueContext' is-struct='yes' visibility='default' is-declaration-only='yes' id='ac9904c7'/>
    <class-decl name='TfLiteOpaqueNode' is-struct='yes' visibility='default' is-declaration-only='yes' id='88b2907f'/>
    <function-decl name='TfLiteRegistrationExternalCreate' mangled-name='TfLiteRegistrationExternalCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalCreate@@VERS_1.0'>
      <parameter type-id='dc134341'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalDelete' mangled-name='TfLiteRegistrationExternalDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalDelete@@VERS_1.0'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalGetBuiltInCode' mangled-name='TfLiteRegistrationExternalGetBuiltInCode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalGetBuiltInCode@@VERS_1.0'>
      <return type-id='dc134341'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalGetCustomName' mangled-name='TfLiteRegistrationExternalGetCustomName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalGetCustomName@@VERS_1.0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalGetVersion' mangled-name='TfLiteRegistrationExternalGetVersion' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalGetVersion@@VERS_1.0'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalSetInit' mangled-name='TfLiteRegistrationExternalSetInit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalSetInit@@VERS_1.0'>
      <parameter type-id='3be640a3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalSetFree' mangled-name='TfLiteRegistrationExternalSetFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalSetFree@@VERS_1.0'>
      <parameter type-id='435e4cac'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalSetPrepare' mangled-name='TfLiteRegistrationExternalSetPrepare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalSetPrepare@@VERS_1.0'>
      <parameter type-id='b27ed718'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalSetInvoke' mangled-name='TfLiteRegistrationExternalSetInvoke' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalSetInvoke@@VERS_1.0'>
      <parameter type-id='b27ed718'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalSetAsyncKernel' mangled-name='TfLiteRegistrationExternalSetAsyncKernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalSetAsyncKernel@@VERS_1.0'>
      <parameter type-id='04539c36'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteRegistrationExternalSetInplaceOperator' mangled-name='TfLiteRegistrationExternalSetInplaceOperator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteRegistrationExternalSetInplaceOperator@@VERS_1.0'>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterOptionsAddRegistrationExternal' mangled-name='TfLiteInterpreterOptionsAddRegistrationExternal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterOptionsAddRegistrationExternal@@VERS_1.0'>
      <parameter type-id='8bbcf2e3'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='signature.c' language='LANG_C11'>
    <typedef-decl name='TfLiteSignatureRunner' type-id='2b6c2b9d' id='215f779e'/>
    <pointer-type-def type-id='215f779e' size-in-bits='64' id='07cc7e9d'/>
    <qualified-type-def type-id='215f779e' const='yes' id='7ea7456e'/>
    <pointer-type-def type-id='7ea7456e' size-in-bits='64' id='a5520a0c'/>
    <class-decl name='TfLiteSignatureRunner' is-struct='yes' visibility='default' is-declaration-only='yes' id='2b6c2b9d'/>
    <function-decl name='TfLiteInterpreterGetSignatureCount' mangled-name='TfLiteInterpreterGetSignatureCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetSignatureCount@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetSignatureKey' mangled-name='TfLiteInterpreterGetSignatureKey' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetSignatureKey@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteInterpreterGetSignatureRunner' mangled-name='TfLiteInterpreterGetSignatureRunner' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteInterpreterGetSignatureRunner@@VERS_1.0'>
      <parameter type-id='94d9abf6'/>
      <parameter type-id='80f4b756'/>
      <return type-id='07cc7e9d'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerDelete' mangled-name='TfLiteSignatureRunnerDelete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerDelete@@VERS_1.0'>
      <parameter type-id='07cc7e9d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerGetInputCount' mangled-name='TfLiteSignatureRunnerGetInputCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerGetInputCount@@VERS_1.0'>
      <parameter type-id='a5520a0c'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerGetOutputCount' mangled-name='TfLiteSignatureRunnerGetOutputCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerGetOutputCount@@VERS_1.0'>
      <parameter type-id='a5520a0c'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerGetInputName' mangled-name='TfLiteSignatureRunnerGetInputName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerGetInputName@@VERS_1.0'>
      <parameter type-id='a5520a0c'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerGetOutputName' mangled-name='TfLiteSignatureRunnerGetOutputName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerGetOutputName@@VERS_1.0'>
      <parameter type-id='a5520a0c'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='RedpollSignatureRunnerGetTensorIndex' mangled-name='RedpollSignatureRunnerGetTensorIndex' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='RedpollSignatureRunnerGetTensorIndex@@VERS_1.0'>
      <parameter type-id='a5520a0c'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='80f4b756'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerGetInputTensor' mangled-name='TfLiteSignatureRunnerGetInputTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerGetInputTensor@@VERS_1.0'>
      <parameter type-id='07cc7e9d'/>
      <parameter type-id='80f4b756'/>
      <return type-id='359d6a88'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerGetOutputTensor' mangled-name='TfLiteSignatureRunnerGetOutputTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerGetOutputTensor@@VERS_1.0'>
      <parameter type-id='a5520a0c'/>
      <parameter type-id='80f4b756'/>
      <return type-id='8bbb0b37'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerResizeInputTensor' mangled-name='TfLiteSignatureRunnerResizeInputTensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerResizeInputTensor@@VERS_1.0'>
      <parameter type-id='07cc7e9d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6d60f45d'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerAllocateTensors' mangled-name='TfLiteSignatureRunnerAllocateTensors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerAllocateTensors@@VERS_1.0'>
      <parameter type-id='07cc7e9d'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerInvoke' mangled-name='TfLiteSignatureRunnerInvoke' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerInvoke@@VERS_1.0'>
      <parameter type-id='07cc7e9d'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteSignatureRunnerCancel' mangled-name='TfLiteSignatureRunnerCancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSignatureRunnerCancel@@VERS_1.0'>
      <parameter type-id='07cc7e9d'/>
      <return type-id='dc0e2460'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tensor.c' language='LANG_C11'>
    <function-decl name='TfLiteTensorType' mangled-name='TfLiteTensorType' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorType@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='8c415fbe'/>
    </function-decl>
    <function-decl name='TfLiteTensorNumDims' mangled-name='TfLiteTensorNumDims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorNumDims@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteTensorDim' mangled-name='TfLiteTensorDim' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorDim@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='TfLiteTensorGetDimsSignature' mangled-name='TfLiteTensorGetDimsSignature' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorGetDimsSignature@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='e5fa4042'/>
    </function-decl>
    <function-decl name='TfLiteTensorByteSize' mangled-name='TfLiteTensorByteSize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorByteSize@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='TfLiteTensorData' mangled-name='TfLiteTensorData' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorData@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='TfLiteTensorName' mangled-name='TfLiteTensorName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorName@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteTensorQuantizationParams' mangled-name='TfLiteTensorQuantizationParams' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorQuantizationParams@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='5bad4f95'/>
    </function-decl>
    <function-decl name='TfLiteTypeGetName' mangled-name='TfLiteTypeGetName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTypeGetName@@VERS_1.0'>
      <parameter type-id='8c415fbe'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='TfLiteTensorCopyFromBuffer' mangled-name='TfLiteTensorCopyFromBuffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorCopyFromBuffer@@VERS_1.0'>
      <parameter type-id='359d6a88'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteTensorCopyToBuffer' mangled-name='TfLiteTensorCopyToBuffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorCopyToBuffer@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteTensorCopy' mangled-name='TfLiteTensorCopy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorCopy@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <parameter type-id='359d6a88'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteTensorGetAllocationStrategy' mangled-name='TfLiteTensorGetAllocationStrategy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorGetAllocationStrategy@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='a209c859'/>
    </function-decl>
    <function-decl name='TfLiteTensorGetBufferAddressStability' mangled-name='TfLiteTensorGetBufferAddressStability' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorGetBufferAddressStability@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='4d69f6de'/>
    </function-decl>
    <function-decl name='TfLiteTensorGetDataStability' mangled-name='TfLiteTensorGetDataStability' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorGetDataStability@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='4d69f6de'/>
    </function-decl>
    <function-decl name='TfLiteTensorGetDataKnownStep' mangled-name='TfLiteTensorGetDataKnownStep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorGetDataKnownStep@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='2f190c45'/>
    </function-decl>
    <function-decl name='TfLiteTensorGetShapeKnownStep' mangled-name='TfLiteTensorGetShapeKnownStep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorGetShapeKnownStep@@VERS_1.0'>
      <parameter type-id='8bbb0b37'/>
      <return type-id='2f190c45'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tensor_memory.c' language='LANG_C11'>
    <class-decl name='TfLiteAllocator' size-in-bits='256' is-struct='yes' visibility='default' id='caaa251c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='allocate' type-id='71b26e6e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reallocate' type-id='0ac4c7c2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='deallocate' type-id='25b36430' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='TfLiteAllocator' type-id='caaa251c' id='5be26037'/>
    <pointer-type-def type-id='5be26037' size-in-bits='64' id='c22b690a'/>
    <pointer-type-def type-id='cf8b2057' size-in-bits='64' id='0c58fff8'/>
    <pointer-type-def type-id='ef09b006' size-in-bits='64' id='25b36430'/>
    <pointer-type-def type-id='372c10fc' size-in-bits='64' id='71b26e6e'/>
    <pointer-type-def type-id='4c408768' size-in-bits='64' id='0ac4c7c2'/>
    <function-decl name='TfLiteTensorResizeMaybeCopyWithAllocator' mangled-name='TfLiteTensorResizeMaybeCopyWithAllocator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorResizeMaybeCopyWithAllocator@@VERS_1.0'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='359d6a88'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='c22b690a'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteTensorResizeMaybeCopy' mangled-name='TfLiteTensorResizeMaybeCopy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorResizeMaybeCopy@@VERS_1.0'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='359d6a88'/>
      <parameter type-id='c894953d'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteTensorReallocWithAllocator' mangled-name='TfLiteTensorReallocWithAllocator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorReallocWithAllocator@@VERS_1.0'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='359d6a88'/>
      <parameter type-id='c22b690a'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteTensorRealloc' mangled-name='TfLiteTensorRealloc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorRealloc@@VERS_1.0'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='359d6a88'/>
      <return type-id='dc0e2460'/>
    </function-decl>
    <function-decl name='TfLiteTensorDataFreeWithAllocator' mangled-name='TfLiteTensorDataFreeWithAllocator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorDataFreeWithAllocator@@VERS_1.0'>
      <parameter type-id='359d6a88'/>
      <parameter type-id='c22b690a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteTensorDataFree' mangled-name='TfLiteTensorDataFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorDataFree@@VERS_1.0'>
      <parameter type-id='359d6a88'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteQuantizationFree' mangled-name='TfLiteQuantizationFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteQuantizationFree@@VERS_1.0'>
      <parameter type-id='0c58fff8'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteSparsityFree' mangled-name='TfLiteSparsityFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteSparsityFree@@VERS_1.0'>
      <parameter type-id='76d71ada'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteTensorFree' mangled-name='TfLiteTensorFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorFree@@VERS_1.0'>
      <parameter type-id='359d6a88'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteTensorReset' mangled-name='TfLiteTensorReset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorReset@@VERS_1.0'>
      <parameter type-id='8c415fbe'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3f7a8c59'/>
      <parameter type-id='5bad4f95'/>
      <parameter type-id='26a90f95'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='554139ec'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='359d6a88'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='TfLiteTensorClone' mangled-name='TfLiteTensorClone' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteTensorClone@@VERS_1.0'>
      <parameter type-id='2283bcf7'/>
      <return type-id='2283bcf7'/>
    </function-decl>
    <function-type size-in-bits='64' id='ef09b006'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='372c10fc'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='4c408768'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='xnnpack_defaults.c' language='LANG_C11'>
    <typedef-decl name='shortest_options' type-id='b6b692de' id='0393a5f7'/>
    <class-decl name='shortest_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='b6b692de'/>
    <function-decl name='TfLiteXNNPackDelegateOptionsDefault' mangled-name='TfLiteXNNPackDelegateOptionsDefault' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='TfLiteXNNPackDelegateOptionsDefault@@VERS_1.0'>
      <return type-id='0393a5f7'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
