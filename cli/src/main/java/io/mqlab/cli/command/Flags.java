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
    if (count < 1 || count > most) {
      throw new BadInputException("'" + typed + "' must be from 1 to " + Words.count(most) + ".")
          .at(flag);
    }
    return (int) count;
  }

  public static Duration budget(String typed) {
    Duration budget = duration("--budget", typed);
    if (budget.toSeconds() < 1 || budget.toDays() >= 30) {
      throw new BadInputException("--budget: '" + typed + "' must be from a second to 30 days.");
    }
    return budget;
  }

  public static Path path(OptionValue typed) {
    return Resolver.path(typed, System.getenv());
  }
}
