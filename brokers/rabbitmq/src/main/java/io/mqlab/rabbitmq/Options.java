package io.mqlab.rabbitmq;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The value of every {@link Key}: the user's, or else the default. */
final class Options {
  // What the official client and Spring Boot put before their names.
  private static final Pattern PREFIX = Pattern.compile("^(spring\\.)?rabbitmq\\.");
  static final Set<Key> NEVER_ENDLESS =
      EnumSet.of(Key.CONNECT_TIMEOUT, Key.HANDSHAKE_TIMEOUT, Key.RPC_TIMEOUT);

  private final Map<Key, Setting> given = new EnumMap<>(Key.class);
  private final Map<Key, Object> values = new EnumMap<>(Key.class);
  private final Map<String, String> texts = new TreeMap<>();

  Options(Scenario scenario) {
    for (Key key : Key.values()) {
      key.usual(scenario.cluster().timeouts())
          .ifPresent(text -> put(key, key.form.read(text), text));
    }
    // The narrower scope wins, wherever it stands.
    scenario.settings().all().stream()
        .filter(setting -> setting.scope() != Scope.BROKER && !QueueRules.covers(setting))
        .sorted(Comparator.comparing(setting -> setting.scope() != Scope.CLIENT))
        .forEach(this::take);
  }

  boolean has(Key key) {
    return values.containsKey(key);
  }

  /** Whether the user set it for this run, and not in an application's file. */
  boolean typed(Key key) {
    Setting setting = given.get(key);
    return setting != null && !setting.borrowed();
  }

  boolean on(Key key) {
    return Boolean.TRUE.equals(values.get(key));
  }

  boolean off(Key key) {
    return Boolean.FALSE.equals(values.get(key));
  }

  int number(Key key) {
    return ((Long) Objects.requireNonNull(values.get(key))).intValue();
  }

  Duration duration(Key key) {
    return (Duration) Objects.requireNonNull(values.get(key));
  }

  Optional<String> text(Key key) {
    return Optional.ofNullable(values.get(key)).map(String::valueOf);
  }

  boolean is(Key key, String text) {
    return text.equals(values.get(key));
  }

  List<String> list(Key key) {
    return ((List<?>) values.getOrDefault(key, List.of())).stream().map(String::valueOf).toList();
  }

  Map<String, String> inForce() {
    return texts;
  }

  /** A complaint about the setting, led by where it was set. */
  BadInputException problem(Key key, String message) {
    BadInputException problem = new BadInputException(key + " " + message);
    Setting setting = given.get(key);
    return setting == null ? problem : problem.at(setting.place());
  }

  private void take(Setting setting) {
    String bare = PREFIX.matcher(setting.key()).replaceFirst("");
    List<Key> candidates = Key.within(setting.scope());
    List<Key> matches = candidates.stream().filter(key -> alike(key.text, bare)).toList();
    if (matches.isEmpty()) {
      Set<String> known = new TreeSet<>(candidates.stream().map(key -> key.text).toList());
      if (setting.scope() == Scope.TOPIC) {
        known.addAll(QueueSetting.names());
      }
      throw Names.unknown(setting.scope() + " setting", setting.key(), known).at(setting.place());
    }
    for (Key key : matches) {
      Object value = key.form.read(setting);
      given.put(key, setting);
      if (NEVER_ENDLESS.contains(key) && value.equals(0L)) {
        throw problem(key, "cannot be 0, which would wait for ever.");
      }
      put(key, value, value instanceof Boolean ? String.valueOf(value) : setting.value().strip());
    }
  }

  private void put(Key key, Object value, String text) {
    values.put(key, value);
    texts.put(key.toString(), text);
  }

  static boolean alike(String name, String typed) {
    return name.replace('.', '-').equals(Names.normalize(typed).replace('.', '-'));
  }
}
