package dev.millrace.runtime.control;

/**
 * The HTTP interface of a worker: all that the operator knows of the engine. Bodies are JSON, and
 * readers ignore unknown fields. Every {@code /v1} path demands {@code Authorization: Bearer} with
 * the job's token. A POST answers 200 with a {@link WorkerStatus}, or 409 with one when its
 * precondition does not hold, or 503 with one when the storage fails.
 */
public final class ControlApi {
  public static final int DEFAULT_CONTROL_PORT = 8081;
  public static final int DEFAULT_DATA_PORT = 6121;

  /** The environment variable from which a worker takes the job's token. */
  public static final String TOKEN_VARIABLE = "MILLRACE_TOKEN";

  /** GET: the {@link WorkerStatus}, with the log read afresh. */
  public static final String STATUS = "/v1/status";

  /**
   * POST an {@link AssignRequest} to worker 0 of the running revision. It answers at once. Then it
   * stops the job at a savepoint, publishes, and logs the assignment itself, so the pause never
   * waits for the caller. If it fails on the way, the job recovers under the old assignment and the
   * request must be sent again. 409 unless that worker is RUNNING or STOPPING.
   */
  public static final String HANDOVER = "/v1/handover";

  /**
   * POST an {@link AssignRequest} to any worker. It logs the assignment at once, which fences the
   * running coordinator; the newest checkpoint serves. The first one makes the worker's resource
   * the owner. 409 if another resource owns the storage.
   */
  public static final String ASSIGN = "/v1/assign";

  /** POST to any worker: gives up the storage and assigns parallelism 0. Repeatable. */
  public static final String RELEASE = "/v1/release";

  /** GET without a token: 200 once the process serves requests. */
  public static final String HEALTH = "/healthz";

  /** GET without a token: Prometheus text. */
  public static final String METRICS = "/metrics";

  private ControlApi() {}
}
