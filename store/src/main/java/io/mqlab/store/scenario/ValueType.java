package io.mqlab.store.scenario;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an option takes.
 *
 * @param label stands for the value in the help
 * @param parser checks and reads one value or, of several, one member
 * @param fallback the default as a user would type it, if it is the same in every run
 */
record ValueType(String label, Shape shape, Function<String, ?> parser, @Nullable String fallback) {
  private static final int LARGEST_MESSAGE_BYTES = 64 << 20;
  private static final long HIGHEST_RATE = 1_000_000_000L;

  enum Shape {
    SINGLE,
    /** Its flag stands alone. */
    SWITCH,
    LIST,
    /** Several values, each of one line. */
    LINES,
    PATH,
    PATHS
  }

  static ValueType single(String label, Function<String, ?> parser) {
    return new ValueType(label, Shape.SINGLE, parser, null);
  }

  static ValueType listOf(String label, Function<String, ?> member) {
    return new ValueType(label, Shape.LIST, member, null);
  }

  static ValueType linesOf(String label, Function<String, ?> member) {
    return new ValueType(label, Shape.LINES, member, null);
  }

  static ValueType command() {
    return single(
        "COMMAND",
        text -> {
          refuseIf(text.isBlank(), "the command is empty.");
          refuseIf(text.contains("\0"), "a command cannot hold the character NUL.");
          return text.strip();
        });
  }

  static ValueType text(String label) {
    return single(label, String::strip);
  }

  static ValueType path(String label) {
    return new ValueType(label, Shape.PATH, String::strip, null);
  }

  static ValueType paths(String label) {
    return new ValueType(label, Shape.PATHS, String::strip, null);
  }

  static ValueType onOrOff() {
    return new ValueType("true|false", Shape.SWITCH, OptionReader::yesOrNo, "false");
  }

  static <E extends Enum<E>> ValueType oneOf(Class<E> choices, String noun) {
    List<String> names = Stream.of(choices.getEnumConstants()).map(Names::of).toList();
    return single(String.join("|", names), text -> Names.parse(choices, noun, text));
  }

  /** Read as a {@link Long}. */
  static ValueType count(long least, long most) {
    return single("N", OptionReader.wholeBetween(least, most));
  }

  static ValueType time() {
    return time(Duration.ofDays(30), "30 days");
  }

  static ValueType time(Duration longest, String inWords) {
    return single(
        "TIME",
        text -> {
          Duration time = Units.duration(text);
          if (time.compareTo(longest) > 0) {
            throw new BadInputException("'" + text + "' is beyond the limit of " + inWords + ".");
          }
          return time;
        });
  }

  static ValueType positiveTime() {
    return single(
        "TIME",
        text -> {
          if (Units.duration(text).compareTo(Duration.ofMillis(1)) < 0) {
            throw new BadInputException("'" + text + "' must be at least 1ms.");
          }
          return time().parser.apply(text);
        });
  }

  /** The same type, with a default. */
  ValueType or(String typed) {
    return new ValueType(label, shape, parser, typed);
  }

  static OptionalDouble rate(String text) {
    if (Names.normalize(text).equals("max")) {
      return OptionalDouble.empty();
    }
    double rate = Units.number(text.replaceFirst("(?i)/s\\s*$", ""));
    refuseIf(
        rate < 0.01 || rate > HIGHEST_RATE,
        "'" + text + "' must be 'max', or from 0.01 to " + Words.count(HIGHEST_RATE) + ".");
    return OptionalDouble.of(rate);
  }

  /** The fewest and the most bytes of a message. */
  record Sizes(int fewest, int most) {}

  static Sizes messageSizes(String text) {
    String[] ends = text.split("\\.\\.", 2);
    Sizes sizes = new Sizes(messageSize(ends[0]), messageSize(ends[ends.length - 1]));
    refuseIf(sizes.fewest > sizes.most, "'" + text + "' must have the smaller size first.");
    return sizes;
  }

  static int messageSize(String text) {
    long bytes = Units.bytes(text);
    refuseIf(
        bytes < 1 || bytes > LARGEST_MESSAGE_BYTES,
        "'" + text + "' must be from 1 B to " + Words.bytes(LARGEST_MESSAGE_BYTES) + ".");
    return (int) bytes;
  }

  static String runName(String text) {
    refuseIf(text.isBlank() || text.length() > 100, "a name has 1 to 100 characters.");
    return text.strip();
  }

  static long seed(String text) {
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw new BadInputException("'" + text + "' is not a whole number.", e);
    }
  }

  static Address address(String text) {
    return Address.parse(text, 0)
        .orElseThrow(() -> new BadInputException("an address is written HOST:PORT."));
  }

  /** In any other form, its password could not be told from the rest. */
  static String httpUrl(String text) {
    if (!text.strip().matches("(?i)https?://.+")) {
      throw new BadInputException("this is not of the form http://HOST:PORT or https://HOST:PORT.");
    }
    return text.strip();
  }
}
