package dev.millrace.api.state;

/**
 * State of a function. Keyed state always stands for the current key, and window if there is one.
 */
public interface State {
  void clear();
}
