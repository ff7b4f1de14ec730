package io.mqlab.store.scenario;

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
    return draft
        .get(option)
        .map(
            value -> {
              String text = value.expand(environment);
              try {
                return parser.apply(text);
              } catch (BadInputException e) {
                // A line that is indented by mistake becomes part of the value above it.
                throw value.problem(
                    Secrets.inArguments(List.of(text)).scrub(String.valueOf(e.getMessage())));
              }
            });
  }

  <T> Optional<T> optional(Option option, Class<T> type) {
    return optional(option, text -> type.cast(option.read(text)));
  }

  public <T> List<T> list(Option option, Class<T> member) {
    return optional(option, commaSeparated(text -> member.cast(option.type().read(text))))
        .orElse(List.of());
  }

  <T> T orDefault(Option option, Object fallback, Class<T> type) {
    setDefault(option, fallback);
    return optional(option, type).orElseThrow();
  }

  void setDefault(Option option, Object fallback) {
    if (!has(option)) {
      draft =
          draft.with(option, new OptionValue(fallback.toString(), "the default --" + option.key()));
    }
  }

  /** A wrong value is refused even where this run has no use for the option. */
  void checkAll() {
    draft.options().keySet().forEach(option -> optional(option, option::read));
  }

  int whole(Option option, int fallback, int least, int most) {
    setDefault(option, fallback);
    return optional(option, wholeBetween(least, most)).orElseThrow().intValue();
  }

  /** A path, which is saved absolute so that the run can be repeated from anywhere. */
  public Optional<Path> absolutePath(Option option) {
    Optional<Path> path = optional(option, text -> path(text).toAbsolutePath().normalize());
    Optional<OptionValue> typed = draft.get(option).filter(value -> !value.hasReference());
    if (path.isPresent() && typed.isPresent()) {
      draft = draft.with(option, new OptionValue(path.get().toString(), typed.get().place()));
    }
    return path;
  }

  /** As {@link #absolutePath}, for an option that may be repeated. */
  List<Path> absolutePaths(Option option) {
    List<Path> paths =
        optional(
                option,
                text ->
                    Stream.of(text.split("\n", -1))
                        .map(it -> path(it).toAbsolutePath().normalize())
                        .toList())
            .orElse(List.of());
    Optional<OptionValue> typed = draft.get(option).filter(value -> !value.hasReference());
    if (typed.isPresent()) {
      String joined = String.join("\n", paths.stream().map(Path::toString).toList());
      draft = draft.with(option, new OptionValue(joined, typed.get().place()));
    }
    return paths;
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
      if (value < least || value > most) {
        throw new BadInputException(
            "'" + text + "' must be from " + least + " to " + Words.count(most) + ".");
      }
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
    if (text.isBlank()) {
      throw new BadInputException("the path is empty.");
    }
    try {
      return text.startsWith("~/")
          ? Path.of(System.getProperty("user.home"), text.substring(2))
          : Path.of(text);
    } catch (InvalidPathException e) {
      throw new BadInputException("'" + text + "' is not a usable path: " + e.getReason(), e);
    }
  }
}
