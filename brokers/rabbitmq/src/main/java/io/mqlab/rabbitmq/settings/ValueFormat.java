package io.mqlab.rabbitmq.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Setting;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What a setting's value may be. */
@FunctionalInterface
public interface ValueFormat {
  ValueFormat TEXT = text -> text;
  ValueFormat FLAG =
      text ->
          switch (Names.normalize(text)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new BadInputException("'" + text + "' is neither true nor false.");
          };
  ValueFormat SIZE = Units::bytes;
  ValueFormat DURATION =
      text -> {
        Duration duration = Units.duration(text);
        refuseIf(duration.toMillis() == 0, "it must be at least 1ms.");
        return duration;
      };

  /** RabbitMQ's own milliseconds, or a duration with a unit. */
  ValueFormat MILLIS =
      text -> {
        long millis = text.matches("[\\d_]+") ? Units.count(text) : Units.duration(text).toMillis();
        return whole(0, Integer.MAX_VALUE).read(String.valueOf(millis));
      };

  /** The value as the broker or its client takes it. */
  Object read(String text);

  static ValueFormat whole(long least, long most) {
    return text -> {
      long value = text.startsWith("-") ? -Units.count(text.substring(1)) : Units.count(text);
      refuseIf(
          value < least || value > most,
          "it must be from " + Words.count(least) + " to " + Words.count(most) + ".");
      return value;
    };
  }

  static ValueFormat oneOf(String... choices) {
    return text -> {
      if (!List.of(choices).contains(Names.normalize(text))) {
        throw Names.unknown("value", text, List.of(choices));
      }
      return Names.normalize(text);
    };
  }

  static ValueFormat listOf(ValueFormat item) {
    return text -> Stream.of(text.split(",", -1)).map(String::strip).map(item::read).toList();
  }

  /** Reads the setting's value, or complains with its name and place. */
  default Object read(Setting setting) {
    try {
      return read(setting.value().strip());
    } catch (BadInputException e) {
      throw e.at(setting.name()).at(setting.place());
    }
  }
}
