package io.mqlab.ability.settings;

import io.mqlab.api.Units;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Timeouts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link FileReading} of the files of one cluster, which also settle options of the run. */
public final class ClusterReading extends FileReading {
  public static final int MOST_NODES = 9;

  /**
   * What the command has settled.
   *
   * @param typed the options and settings that were given, which override the files
   */
  public record Given(Map<String, String> typed, boolean verify, Timeouts timeouts) {}

  private final Given given;

  private final Set<String> settled = new HashSet<>();
  private final Map<String, String> options = new LinkedHashMap<>();

  /** Defaults that belong in no given file are put down to this one. */
  public ClusterReading(String file, Given given) {
    super(file, List.of());
    this.given = given;
  }

  public Given given() {
    return given;
  }

  /** Leaves out those of the keys that are not yet settled, with one entry for each part. */
  public void leaveOut(Collection<FileKey> keys, UnaryOperator<String> part, String why) {
    Set<String> named = new HashSet<>();
    for (FileKey key : keys) {
      String name = part.apply(key.key());
      if (settled.add(identity(key)) && named.add(key.file() + ":" + name)) {
        FileKey whole = new FileKey(key.file(), key.line(), name, "", key.document(), "");
        super.add(whole, KeyUse.Outcome.LEFT_OUT, null, null, why);
      }
    }
  }

  /** Gives an option, such as "replicas", the value that these keys lead to. */
  public void option(String option, Object value, List<FileKey> from) {
    String typed = given.typed().getOrDefault(option, value.toString());
    options.put(option, value.toString());
    for (FileKey key : from) {
      if (typed.equals(value.toString())) {
        translate(key, "run." + option, typed);
      } else {
        override(key, "--" + option + " is given");
      }
    }
  }

  /** As {@link #option}, and returns how many nodes the run will have. */
  public int nodes(int count, List<FileKey> from) {
    if (count > MOST_NODES) {
      note("The files describe " + count + " nodes, and mqlab starts at most " + MOST_NODES + ".");
    }
    long nodes = Math.min(MOST_NODES, Math.max(count, typed("replicas").orElse(1L)));
    return count("nodes", (int) nodes, from);
  }

  /** As {@link #option}, and returns the number that the run will have. */
  public int count(String option, int value, List<FileKey> from) {
    option(option, value, from);
    return typed(option).map(Long::intValue).orElse(value);
  }

  public Map<String, String> options() {
    return options;
  }

  /**
   * The settings, with an account of each file in the order of its lines.
   *
   * @param keys of all the files; none goes unmentioned
   * @param formats by file
   */
  public Settings finish(List<FileKey> keys, Map<String, String> formats) {
    leaveOut(keys, UnaryOperator.identity(), "mqlab does not use it");
    Settings all = finish("", "");
    FileUse whole = all.files().get(0);
    Comparator<KeyUse> byLine =
        Comparator.comparing(KeyUse::line, Comparator.nullsLast(Comparator.naturalOrder()));
    List<FileUse> uses = new ArrayList<>();
    formats.forEach(
        (file, format) -> {
          List<KeyUse> own =
              whole.keys().stream().filter(it -> it.file().equals(file)).sorted(byLine).toList();
          uses.add(new FileUse(file, format, uses.isEmpty() ? whole.notes() : List.of(), own));
        });
    return new Settings(all.all(), uses);
  }

  private Optional<Long> typed(String option) {
    return Optional.ofNullable(given.typed().get(option)).map(Units::count);
  }

  @Override
  void add(
      FileKey key,
      KeyUse.Outcome outcome,
      @Nullable String name,
      @Nullable String value,
      @Nullable String why) {
    settled.add(identity(key));
    super.add(key, outcome, name, value, why);
  }

  /** The items of a list of values are settled together. */
  private static String identity(FileKey key) {
    return key.file() + ":" + key.document() + ":" + key.key().replaceFirst("\\[\\d+]$", "");
  }
}
