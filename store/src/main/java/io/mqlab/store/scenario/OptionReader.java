package io.mqlab.store.scenario;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads a draft's options one at a time, and keeps each default that it takes. */
public final class OptionReader {
  private final Map<String, String> environment;
  private ScenarioDraft draft;

  public OptionReader(ScenarioDraft draft, Map<String, String> environment) {
    this.draft = draft;
    this.environment = environment;
  }

  /** The draft with the defaults taken so far. */
  public ScenarioDraft completed() {
    return draft;
  }

  public boolean has(Option option) {
    return draft.has(option);
  }

  public <T> Optional<T> optional(Option option, Function<String, T> parser) {
    return draft.get(option).map(value -> value.parse(environment, parser));
  }

  <T> Optional<T> optional(Option option, Class<T> type) {
    return optional(option, text -> type.cast(option.read(text)));
  }

  public <T> List<T> list(Option option, Class<T> member) {
    List<?> members = optional(option, text -> (List<?>) option.read(text)).orElse(List.of());
    return members.stream().map(member::cast).toList();
  }

  /** The value, or the default in the option's definition, which is not kept. */
  <T> T get(Option option, Class<T> type) {
    return optional(option, type).orElseGet(() -> type.cast(option.read(option.fallback())));
  }

  <T> T orDefault(Option option, Class<T> type) {
    return orDefault(option, option.fallback(), type);
  }

  <T> T orDefault(Option option, Object fallback, Class<T> type) {
    setDefault(option, fallback);
    return optional(option, type).orElseThrow();
  }

  void setDefault(Option option, Object fallback) {
    if (!has(option)) {
      draft = draft.with(option, defaultOf(option, fallback));
    }
  }

  static OptionValue defaultOf(Option option, Object fallback) {
    return new OptionValue(fallback.toString(), "the default --" + option.key());
  }

  /** A wrong value is refused even where this run has no use for the option. */
  void checkAll() {
    draft.options().keySet().forEach(option -> optional(option, option::read));
  }

  int count(Option option) {
    return orDefault(option, Long.class).intValue();
  }

  int count(Option option, int fallback) {
    return orDefault(option, fallback, Long.class).intValue();
  }

  /** Refuses a count that its option allows, and this kind of run does not. */
  void narrow(Option option, long least, long most) {
    optional(option, wholeBetween(least, most));
  }

  /** Refuses any option with this trait that has a value. */
  void refuse(Option.Trait trait, String why) {
    for (Option option : Option.having(trait)) {
      if (has(option)) {
        throw problem(option, why);
      }
    }
  }

  public Optional<Path> absolutePath(Option option) {
    return absolutePaths(option).stream().findFirst();
  }

  /** They are saved absolute, so that the run can be repeated from anywhere. */
  public List<Path> absolutePaths(Option option) {
    UnaryOperator<String> absolute = text -> path(text).toAbsolutePath().normalize().toString();
    Optional<String> paths = optional(option, text -> option.mapPaths(text, absolute));
    paths.ifPresent(text -> respell(option, text));
    return paths.stream().flatMap(option::splitPaths).map(Path::of).toList();
  }

  /** Puts other text in place of what was typed, unless that refers to the environment. */
  void respell(Option option, String text) {
    draft
        .get(option)
        .filter(value -> !value.hasReference())
        .ifPresent(value -> draft = draft.with(option, value.with(text)));
  }

  /** Gives the option a value, unless it has one or another option rules it out. */
  void offer(Option option, OptionValue value) {
    if (!has(option) && draft.options().keySet().stream().noneMatch(option::excludes)) {
      draft = draft.with(option, value);
    }
  }

  void refuseConflicts() {
    for (Option option : draft.options().keySet()) {
      for (Option other : draft.options().keySet()) {
        if (option.excludes(other)) {
          throw problem(other, "give " + option.key() + " or " + other.key() + ", not both.");
        }
      }
    }
  }

  /** A complaint about an option that has a value. */
  public BadInputException problem(Option option, String message) {
    return draft.get(option).orElseThrow().problem(message);
  }

  public static Function<String, Long> wholeBetween(long least, long most) {
    return text -> {
      long value = Units.count(text);
      refuseIf(
          value < least || value > most,
          "'" + text + "' must be from " + least + " to " + Words.count(most) + ".");
      return value;
    };
  }

  public static <T> Function<String, List<T>> commaSeparated(Function<String, T> parser) {
    return text ->
        Stream.of(text.split(",", -1)).filter(part -> !part.isBlank()).map(parser).toList();
  }

  public static boolean yesOrNo(String text) {
    return switch (Names.normalize(text)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new BadInputException("'" + text + "' must be true or false.");
    };
  }

  public static Path path(String text) {
    refuseIf(text.isBlank(), "the path is empty.");
    try {
      return text.startsWith("~/")
          ? Path.of(System.getProperty("user.home"), text.substring(2))
          : Path.of(text);
    } catch (InvalidPathException e) {
      throw new BadInputException("'" + text + "' is not a usable path: " + e.getReason(), e);
    }
  }
}
