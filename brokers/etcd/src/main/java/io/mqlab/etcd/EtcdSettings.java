package io.mqlab.etcd;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The settings of mqlab's etcd client, and the flags of the servers. */
record EtcdSettings(Scenario scenario) {
  private static final String SERIALIZABLE = "serializable";
  private static final String TIMEOUT = "timeout";

  // These would open a member to other machines, move its files, or break up the cluster.
  private static final Pattern RESERVED_FLAG =
      Pattern.compile(
          "name|(data|wal)-dir|config-file|log-outputs?|force-new-cluster"
              + "|(listen|advertise|initial-advertise|initial-cluster|discovery|proxy).*"
              + "|(experimental-)?(enable-)?distributed-tracing.*");

  static void check(Setting setting) {
    if (setting.scope() == Scope.BROKER) {
      checkFlag(setting);
    } else {
      checkClient(setting);
    }
  }

  /** Whether a member answers reads from its own copy, without asking the leader. */
  boolean serializable() {
    return Boolean.parseBoolean(client().get(SERIALIZABLE));
  }

  Duration timeout() {
    return Units.duration(Objects.requireNonNull(client().get(TIMEOUT)));
  }

  Map<String, String> client() {
    Map<String, String> settings = new TreeMap<>();
    settings.put(SERIALIZABLE, "false");
    settings.put(TIMEOUT, scenario.cluster().timeouts().shortened() ? "1s" : "5s");
    settings.putAll(scenario.settings().in(Scope.CLIENT));
    return settings;
  }

  Map<String, String> flags() {
    Map<String, String> flags =
        new TreeMap<>(
            switch (scenario.cluster().timeouts()) {
              case STOCK -> Map.<String, String>of();
              case SHORT -> Map.of("heartbeat-interval", "75", "election-timeout", "750");
              case FRANTIC ->
                  Map.of(
                      "heartbeat-interval",
                      "20",
                      "election-timeout",
                      "150",
                      "snapshot-count",
                      "100");
            });
    flags.putAll(scenario.settings().in(Scope.BROKER));
    return flags;
  }

  private static void checkFlag(Setting setting) {
    refuseIf(
        !setting.key().matches("[a-z][a-z0-9-]*"),
        setting.name() + ": write one of etcd's flags, as in broker.snapshot-count=1000.");
    refuseIf(
        RESERVED_FLAG.matcher(setting.key()).matches(),
        setting.name() + " cannot be set: mqlab lays out the members' addresses and files.");
  }

  private static void checkClient(Setting setting) {
    switch (setting.key()) {
      case SERIALIZABLE ->
          refuseIf(
              !setting.value().matches("(?i)true|false"),
              setting.name() + " must be true or false.");
      case TIMEOUT -> {
        Duration wait = Units.duration(setting.value());
        refuseIf(
            wait.toMillis() < 1 || wait.compareTo(Duration.ofHours(1)) > 0,
            setting.name() + " must be from 1ms to 1h.");
      }
      default ->
          throw Names.unknown("client setting", setting.key(), Set.of(SERIALIZABLE, TIMEOUT));
    }
  }
}
