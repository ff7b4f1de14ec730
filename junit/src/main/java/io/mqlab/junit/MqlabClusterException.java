package io.mqlab.junit;

/** mqlab was not found, or could not do what was asked. The message has mqlab's own words. */
public final class MqlabClusterException extends RuntimeException {
  MqlabClusterException(String message) {
    super(message);
  }

  MqlabClusterException(String message, Throwable cause) {
    super(message, cause);
  }
}
