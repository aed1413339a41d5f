package dev.millrace.api.connector.sink;

/** What a sink promises about its output through failures. */
public enum DeliveryGuarantee {
  /** Each record appears once, when the checkpoint after it is complete. */
  EXACTLY_ONCE,
  /** Each record appears at once, and again if the job goes back to a checkpoint before it. */
  AT_LEAST_ONCE,
  /** Treated as {@link #AT_LEAST_ONCE}. */
  NONE
}
