package io.mqlab.api.app;

import java.util.Map;

/** A message for the user's application. It holds only what the user's template has. */
public record Message(String key, Map<String, String> headers, String body) {

  /** The header's value, in whatever letter case it was named, or else a guess from the body. */
  public String contentType() {
    return headers.entrySet().stream()
        .filter(header -> isContentType(header.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(
            body.stripLeading().startsWith("{") || body.stripLeading().startsWith("[")
                ? "application/json"
                : "text/plain");
  }

  public static boolean isContentType(String header) {
    return header.equalsIgnoreCase("content-type");
  }
}
