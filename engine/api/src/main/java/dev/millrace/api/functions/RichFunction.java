package dev.millrace.api.functions;

/** A function that is opened before its first record and closed after its last. */
public interface RichFunction extends Function {
  void open(OpenContext context) throws Exception;

  void close() throws Exception;

  RuntimeContext getRuntimeContext();

  void setRuntimeContext(RuntimeContext context);
}
