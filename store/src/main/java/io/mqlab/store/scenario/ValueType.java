package io.mqlab.store.scenario;

import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Slo;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.api.scenario.Step;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.check.Guarantee;
import io.mqlab.lab.fault.Faults;
import java.time.Duration;
import java.util.OptionalDouble;

/** What an option takes: the label in its help, and how its text is checked and read. */
enum ValueType {
  MODE("bench|verify|stress"),
  TARGET("TARGET"),
  RUN_NAME("TEXT"),
  NAME("NAME"),
  NAMES("NAME[,NAME]"),
  VERSION("VERSION"),
  COMMAND("COMMAND"),
  HTTP_URL("URL"),
  FILE("FILE"),
  DIR("DIR"),
  JAR("JAR"),
  SWITCH("true|false"),
  COUNT("N"),
  SEED("N"),
  RATE("N|max"),
  TIME("TIME"),
  POSITIVE_TIME("TIME"),
  PROCESSING_TIME("TIME"),
  SIZE("SIZE"),
  MESSAGE_SIZE("SIZE"),
  SHARE("0..1"),
  TIMEOUTS("short|stock|frantic"),
  CONTENT("random|json"),
  CLIENT("official|wire"),
  GUARANTEE("NAME"),
  HOSTS("HOST[,...]"),
  ADDRESSES("HOST:PORT[,...]"),
  FAULTS("NAME[,NAME]"),
  STEPS("STEP[,STEP]"),
  SLOS("LIMIT");

  private static final int LARGEST_MESSAGE_BYTES = 64 << 20;
  private static final long HIGHEST_RATE = 1_000_000_000L;

  final String label;

  ValueType(String label) {
    this.label = label;
  }

  boolean isPath() {
    return this == FILE || this == DIR || this == JAR;
  }

  boolean isList() {
    return switch (this) {
      case NAMES, HOSTS, ADDRESSES, FAULTS, STEPS, SLOS -> true;
      default -> false;
    };
  }

  /** One value; of a list, one member. */
  Object read(String text) {
    return switch (this) {
      case TARGET, NAME, NAMES, VERSION, COMMAND, FILE, DIR, JAR -> text.strip();
      case MODE -> Names.parse(Mode.class, "mode", text);
      case RUN_NAME -> runName(text);
      case HTTP_URL -> httpUrl(text);
      case SWITCH -> OptionReader.yesOrNo(text);
      case COUNT -> Units.count(text);
      case SEED -> seed(text);
      case RATE -> rate(text);
      case TIME -> time(text, Duration.ofDays(30), "30 days");
      case POSITIVE_TIME -> positiveTime(text);
      case PROCESSING_TIME -> time(text, Duration.ofMinutes(10), "10 minutes");
      case SIZE -> Units.bytes(text);
      case MESSAGE_SIZE -> messageSize(text);
      case SHARE -> Units.share(text);
      case TIMEOUTS -> Names.parse(Timeouts.class, "time-outs", text);
      case CONTENT -> Names.parse(LoadResolver.Content.class, "content", text);
      case CLIENT -> Names.parse(ClientKind.class, "client", text);
      case GUARANTEE -> Names.parse(Guarantee.class, "guarantee", text);
      case HOSTS -> SshHost.parse(text);
      case ADDRESSES -> address(text);
      case FAULTS -> Faults.kind(text);
      case STEPS -> Step.parse(text, Faults::kind);
      case SLOS -> Slo.parse(text);
    };
  }

  private static Duration time(String text, Duration longest, String limit) {
    Duration time = Units.duration(text);
    if (time.compareTo(longest) > 0) {
      throw new BadInputException("'" + text + "' is beyond the limit of " + limit + ".");
    }
    return time;
  }

  private static Object positiveTime(String text) {
    if (Units.duration(text).compareTo(Duration.ofMillis(1)) < 0) {
      throw new BadInputException("'" + text + "' must be at least 1ms.");
    }
    return TIME.read(text);
  }

  private static OptionalDouble rate(String text) {
    if (Names.normalize(text).equals("max")) {
      return OptionalDouble.empty();
    }
    double rate = Units.number(text.replaceFirst("(?i)/s\\s*$", ""));
    if (rate < 0.01 || rate > HIGHEST_RATE) {
      throw new BadInputException(
          "'" + text + "' must be 'max', or from 0.01 to " + Words.count(HIGHEST_RATE) + ".");
    }
    return OptionalDouble.of(rate);
  }

  private static int messageSize(String text) {
    long bytes = Units.bytes(text);
    if (bytes < 1 || bytes > LARGEST_MESSAGE_BYTES) {
      throw new BadInputException(
          "'" + text + "' must be from 1 B to " + Words.bytes(LARGEST_MESSAGE_BYTES) + ".");
    }
    return (int) bytes;
  }

  private static String runName(String text) {
    if (text.isBlank() || text.length() > 100) {
      throw new BadInputException("a name has 1 to 100 characters.");
    }
    return text.strip();
  }

  private static long seed(String text) {
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw new BadInputException("'" + text + "' is not a whole number.", e);
    }
  }

  private static Address address(String text) {
    return Address.parse(text, 0)
        .orElseThrow(() -> new BadInputException("an address is written HOST:PORT."));
  }

  /** In any other form, its password could not be told from the rest. */
  private static String httpUrl(String text) {
    if (!text.strip().matches("(?i)https?://.+")) {
      throw new BadInputException("this is not of the form http://HOST:PORT or https://HOST:PORT.");
    }
    return text.strip();
  }
}
