package io.mqlab.rabbitmq.settings;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.ClientKind;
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

/** The value of every {@link ClientKey}: the user's, or else the default. */
public final class ClientSettings {
  // What the official client and Spring Boot put before their names.
  private static final Pattern PREFIX = Pattern.compile("^(spring\\.)?rabbitmq\\.");
  public static final Set<ClientKey> NEVER_ENDLESS =
      EnumSet.of(ClientKey.CONNECT_TIMEOUT, ClientKey.HANDSHAKE_TIMEOUT, ClientKey.RPC_TIMEOUT);

  private final Map<ClientKey, Setting> given = new EnumMap<>(ClientKey.class);
  private final Map<ClientKey, Object> values = new EnumMap<>(ClientKey.class);
  private final Map<String, String> texts = new TreeMap<>();

  /** Whether the load goes through the wire client. */
  public final boolean wire;

  /** Whether the load has a rate. */
  public final boolean paced;

  public ClientSettings(Scenario scenario) {
    wire = scenario.client() == ClientKind.WIRE;
    paced = scenario.load().ratePerSecond().isPresent();
    for (ClientKey key : ClientKey.values()) {
      key.usual(scenario.cluster().timeouts())
          .ifPresent(text -> put(key, key.form.read(text), text));
    }
    // The narrower scope wins, wherever it stands.
    scenario.settings().all().stream()
        .filter(setting -> setting.scope() != Scope.BROKER && !QueueArguments.covers(setting))
        .sorted(Comparator.comparing(setting -> setting.scope() != Scope.CLIENT))
        .forEach(this::take);
  }

  public boolean has(ClientKey key) {
    return values.containsKey(key);
  }

  /** Whether the user set it for this run, and not in an application's file. */
  public boolean typed(ClientKey key) {
    Setting setting = given.get(key);
    return setting != null && !setting.borrowed();
  }

  public boolean on(ClientKey key) {
    return Boolean.TRUE.equals(values.get(key));
  }

  public boolean off(ClientKey key) {
    return Boolean.FALSE.equals(values.get(key));
  }

  public int number(ClientKey key) {
    return ((Long) Objects.requireNonNull(values.get(key))).intValue();
  }

  public Duration duration(ClientKey key) {
    return (Duration) Objects.requireNonNull(values.get(key));
  }

  public Optional<String> text(ClientKey key) {
    return Optional.ofNullable(values.get(key)).map(String::valueOf);
  }

  public boolean is(ClientKey key, String text) {
    return text.equals(values.get(key));
  }

  List<String> list(ClientKey key) {
    return ((List<?>) values.getOrDefault(key, List.of())).stream().map(String::valueOf).toList();
  }

  public Map<String, String> inForce() {
    return texts;
  }

  /** A complaint about the setting, led by where it was set. */
  public BadInputException problem(ClientKey key, String message) {
    BadInputException problem = new BadInputException(key + " " + message);
    Setting setting = given.get(key);
    return setting == null ? problem : problem.at(setting.place());
  }

  public void refuseIf(boolean wrong, ClientKey key, String message) {
    if (wrong) {
      throw problem(key, message);
    }
  }

  public void refuseIfOn(ClientKey key, String message) {
    refuseIf(on(key), key, message);
  }

  private void take(Setting setting) {
    String bare = PREFIX.matcher(setting.key()).replaceFirst("");
    List<ClientKey> candidates = ClientKey.within(setting.scope());
    List<ClientKey> matches = candidates.stream().filter(key -> alike(key.text, bare)).toList();
    if (matches.isEmpty()) {
      Set<String> known = new TreeSet<>(candidates.stream().map(key -> key.text).toList());
      if (setting.scope() == Scope.TOPIC) {
        known.addAll(QueueSetting.names());
      }
      throw Names.unknown(setting.scope() + " setting", setting.key(), known).at(setting.place());
    }
    for (ClientKey key : matches) {
      Object value = key.form.read(setting);
      given.put(key, setting);
      refuseIf(
          NEVER_ENDLESS.contains(key) && value.equals(0L),
          key,
          "cannot be 0, which would wait for ever.");
      put(key, value, value instanceof Boolean ? String.valueOf(value) : setting.value().strip());
    }
  }

  private void put(ClientKey key, Object value, String text) {
    values.put(key, value);
    texts.put(key.toString(), text);
  }

  public static boolean alike(String name, String typed) {
    return name.replace('.', '-').equals(Names.normalize(typed).replace('.', '-'));
  }
}
