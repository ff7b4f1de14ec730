package io.mqlab.cli.command;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.Resolver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/**
 * Reads flags that no scenario has, in the ways that scenarios are read. An error names the flag.
 */
public final class Flags {
  private Flags() {}

  public static <T> T read(String flag, String typed, Function<String, T> parser) {
    try {
      return parser.apply(typed);
    } catch (BadInputException e) {
      throw e.at(flag);
    }
  }

  public static Duration duration(String flag, String typed) {
    return read(flag, typed, Units::duration);
  }

  public static int count(String flag, String typed, int most) {
    long count = read(flag, typed, Units::count);
    require(
        count >= 1 && count <= most,
        flag + ": '" + typed + "' must be from 1 to " + Words.count(most) + ".");
    return (int) count;
  }

  /** A time from a second to {@code longest}; {@code range} says so in words. */
  public static Duration duration(String flag, String typed, Duration longest, String range) {
    Duration time = duration(flag, typed);
    require(
        time.toSeconds() >= 1 && time.compareTo(longest) <= 0,
        flag + ": '" + typed + "' must be from " + range + ".");
    return time;
  }

  public static Duration budget(String typed) {
    return duration("--budget", typed, Duration.ofDays(30), "a second to 30 days");
  }

  public static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new BadInputException(otherwise);
    }
  }

  public static Path path(OptionValue typed) {
    return Resolver.path(typed, System.getenv());
  }
}
