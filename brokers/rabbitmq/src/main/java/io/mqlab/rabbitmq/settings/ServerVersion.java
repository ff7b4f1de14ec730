package io.mqlab.rabbitmq.settings;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Version;
import java.util.regex.Pattern;

/** A release of RabbitMQ: its series, and its full name for messages. */
public record ServerVersion(Version series, String text) implements Comparable<ServerVersion> {
  private static final Pattern FORM = Pattern.compile("\\d{1,4}\\.\\d{1,4}(?!\\d).*");

  public static ServerVersion of(String text) {
    if (!FORM.matcher(text).matches()) {
      throw new CannotRunException("'" + text + "' is not a version of RabbitMQ.");
    }
    return new ServerVersion(Version.parse(text).orElseThrow(), text);
  }

  /** Whether it is of that series or a later one. */
  public boolean atLeast(String other) {
    return compareTo(of(other)) >= 0;
  }

  /** The error for something that this release cannot do. */
  CannotRunException refusal(String why) {
    return new CannotRunException(why + ", and this is " + text + ".");
  }

  /** By series alone. */
  @Override
  public int compareTo(ServerVersion other) {
    return series.compareTo(other.series);
  }

  @Override
  public String toString() {
    return text;
  }
}
