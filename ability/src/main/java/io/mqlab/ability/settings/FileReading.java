package io.mqlab.ability.settings;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.KeyUse.Outcome;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's keys into settings, and keeps what became of each. A key of which nothing is said
 * counts as left out, so none can be dropped in silence. No reason may quote a value.
 */
public sealed class FileReading permits ClusterReading {
  private final String file;
  private final Map<FileKey, List<KeyUse>> uses = new LinkedHashMap<>();
  private final List<KeyUse> defaults = new ArrayList<>();
  private final Map<String, Setting> settings = new LinkedHashMap<>();
  private final Map<String, FileKey> sources = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();

  public FileReading(String file, List<FileKey> keys) {
    this.file = file;
    keys.forEach(key -> uses.put(key, new ArrayList<>()));
  }

  /** Puts a setting in force, in place of any earlier one of that name. */
  public void apply(FileKey key, Scope scope, String name, String value) {
    put(key, scope, name, value, value);
  }

  /** As {@link #apply}, for a value that could be a secret under any name. */
  public void handOver(FileKey key, Scope scope, String name, String value) {
    put(key, scope, name, value, null);
  }

  private void put(FileKey key, Scope scope, String name, String value, @Nullable String shown) {
    Setting setting = new Setting(scope, name, value, key.place(), true);
    FileKey earlier = sources.put(setting.name(), key);
    if (earlier != null) {
      usesOf(earlier)
          .replaceAll(
              use ->
                  setting.name().equals(use.name())
                      ? use.overridden(replacedBy(earlier, key))
                      : use);
    }
    settings.put(setting.name(), setting);
    boolean same = key.key().equals(name) || key.key().equals(setting.name());
    add(key, same ? Outcome.APPLIED : Outcome.TRANSLATED, setting.name(), shown, null);
  }

  /** The key is given again, and only the later one counts. */
  public void replace(FileKey earlier, FileKey later) {
    override(earlier, replacedBy(earlier, later));
  }

  private static String replacedBy(FileKey earlier, FileKey later) {
    return (earlier.file().equals(later.file()) ? "line " + later.line() : later.place())
        + " takes its place";
  }

  /**
   * The key matters, and cannot be honoured.
   *
   * @param name the setting, as {@code scope.key}, with which the user can say what is meant
   * @param why in whole sentences
   */
  public void refuse(FileKey key, @Nullable String name, String why) {
    add(key, Outcome.REFUSED, name, null, why);
  }

  /** The key's name is so like a valid one that the user must have meant that. */
  public void refuseTypo(FileKey key, String name, Collection<String> valid) {
    refuse(key, null, String.valueOf(Names.unknown("setting", name, valid).getMessage()));
  }

  /** Whether anything has been said of the key. */
  public boolean knows(FileKey key) {
    return !uses.getOrDefault(key, List.of()).isEmpty();
  }

  /**
   * The key is in force as an option of the run, such as {@code run.nodes}, or within a setting.
   */
  public void translate(FileKey key, String name, @Nullable String value) {
    add(key, Outcome.TRANSLATED, name, value, null);
  }

  public void override(FileKey key, String why) {
    add(key, Outcome.OVERRIDDEN, null, null, why);
  }

  public void leaveOut(FileKey key, String why) {
    add(key, Outcome.LEFT_OUT, null, null, why);
  }

  /**
   * Puts in force a default of the file's own program, unless the file has set it.
   *
   * @param spelling the key that the file would need
   */
  public void byDefault(String spelling, Scope scope, String name, String value) {
    byDefault(Optional.empty(), spelling, scope, name, value);
  }

  /** The same among several files. It is put down to the file of this key, if one is given. */
  public void byDefault(
      Optional<FileKey> beside, String spelling, Scope scope, String name, String value) {
    if (value(scope, name).isEmpty()) {
      Setting setting = new Setting(scope, name, value, file, true);
      settings.put(setting.name(), setting);
      String home = beside.map(FileKey::file).orElse(file);
      defaults.add(new KeyUse(home, null, spelling, Outcome.DEFAULT, setting.name(), value, null));
    }
  }

  public void note(String sentence) {
    notes.add(sentence);
  }

  /** What is in force so far. A producer or consumer also has what all clients have. */
  public Optional<String> value(Scope scope, String name) {
    Optional<String> own =
        Optional.ofNullable(settings.get(scope + "." + name)).map(Setting::value);
    return own.isEmpty() && scope.isKindOfClient() ? value(Scope.CLIENT, name) : own;
  }

  /**
   * The settings, with the account of the file.
   *
   * @param otherwise why the keys of which nothing was said are left out
   */
  public Settings finish(String format, String otherwise) {
    List<KeyUse> all = new ArrayList<>();
    uses.forEach(
        (key, known) -> {
          if (known.isEmpty()) {
            leaveOut(key, otherwise);
          }
          all.addAll(known);
        });
    all.addAll(defaults);
    return new Settings(
        List.copyOf(settings.values()),
        List.of(new FileUse(file, format, List.copyOf(notes), all)));
  }

  void add(
      FileKey key,
      Outcome outcome,
      @Nullable String name,
      @Nullable String value,
      @Nullable String why) {
    usesOf(key).add(new KeyUse(key.file(), key.line(), key.key(), outcome, name, value, why));
  }

  private List<KeyUse> usesOf(FileKey key) {
    return uses.computeIfAbsent(key, unused -> new ArrayList<>());
  }
}
