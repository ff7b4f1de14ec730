package io.mqlab.rabbitmq.settings;

import static io.mqlab.rabbitmq.settings.QueueType.CLASSIC;
import static io.mqlab.rabbitmq.settings.QueueType.QUORUM;
import static io.mqlab.rabbitmq.settings.QueueType.STREAM;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The arguments and the policy of the run's queues. RabbitMQ ignores most that do not suit the
 * queue's type or its own version, so a test would measure something else than was asked for.
 */
public final class QueueArguments {
  private static final String TYPE = "x-queue-type";
  private final Map<String, Setting> given = new LinkedHashMap<>();
  private final Map<String, Object> values = new TreeMap<>();
  private final List<String> unchecked = new ArrayList<>();
  private final QueueType type;

  QueueArguments(Scenario scenario) {
    scenario.settings().all().stream()
        .filter(QueueArguments::covers)
        .forEach(setting -> given.put(setting.key(), setting));
    given.values().forEach(setting -> values.put(setting.key(), read(setting, scenario)));
    values.putIfAbsent(TYPE, "quorum");
    type = Names.parse(QueueType.class, "queue type", String.valueOf(values.get(TYPE)));
    given.values().forEach(this::checkType);
    OptionalInt asked =
        scenario.topics() instanceof Topics.Created topics
            ? topics.replicas()
            : OptionalInt.empty();
    int usual = scenario.startsCluster() ? Math.min(3, scenario.cluster().nodes()) : 3;
    int replicas = asked.orElse(type == CLASSIC ? 1 : usual);
    switch (type) {
      case QUORUM -> values.putIfAbsent("x-quorum-initial-group-size", (long) replicas);
      case STREAM -> values.putIfAbsent("x-initial-cluster-size", (long) replicas);
      case CLASSIC -> {
        if (replicas > 1 && !mirrored()) {
          values.put("policy.ha-mode", "exactly");
          values.put("policy.ha-params", (long) replicas);
          values.putIfAbsent("policy.ha-sync-mode", "automatic");
        }
      }
    }
    checkCombinations();
  }

  static boolean covers(Setting setting) {
    return setting.scope() == Scope.TOPIC
        && (setting.key().startsWith(QueueSetting.ARGUMENT)
            || setting.key().startsWith(QueueSetting.POLICY));
  }

  public QueueType type() {
    return type;
  }

  /** How many copies of a classic queue a cluster of this size keeps. */
  public int copies(int nodes) {
    Object mirrors = values.get("policy.ha-params");
    long wanted =
        mirrors instanceof Long count
            ? count
            : mirrors instanceof List<?> names ? names.size() : nodes;
    return mirrored() ? (int) Math.min(nodes, wanted) : 1;
  }

  boolean mirrored() {
    return values.containsKey("policy.ha-mode");
  }

  public Map<String, Object> arguments() {
    Map<String, Object> arguments = new TreeMap<>(values);
    arguments.keySet().removeIf(key -> key.startsWith(QueueSetting.POLICY));
    return arguments;
  }

  public Map<String, Object> policy() {
    Map<String, Object> policy = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(QueueSetting.POLICY)) {
            policy.put(key.substring(QueueSetting.POLICY.length()), value);
          }
        });
    return policy;
  }

  /** Names that mqlab does not know, and passes on for the sake of the user's plug-ins. */
  public List<String> unchecked() {
    return unchecked;
  }

  public Map<String, String> inForce() {
    return Scope.TOPIC.qualify(values);
  }

  /** Refuses what this release would ignore or reject. */
  void checkAgainst(ServerVersion version) {
    if (mirrored() && version.atLeast("4.0")) {
      throw new CannotRunException(
          "this run needs mirrored classic queues, which RabbitMQ removed in 4.0, and this is "
              + version
              + ". Run it on 3.x, or use quorum queues.");
    }
    for (Setting setting : given.values()) {
      for (QueueSetting rule :
          QueueSetting.named(setting.key()).filter(it -> it.types().contains(type)).toList()) {
        if (!version.atLeast(rule.from())) {
          throw lacking(setting, version, "needs RabbitMQ " + rule.from() + " or later");
        }
        if (version.atLeast(rule.before()) && !setting.borrowed()) {
          throw lacking(setting, version, "has had no effect since RabbitMQ " + rule.before());
        }
      }
      if (setting.key().endsWith("queue-version")
          && Objects.equals(values.get(setting.key()), 1L)
          && version.atLeast("4.0")) {
        throw lacking(setting, version, "can only be 2 since RabbitMQ 4.0");
      }
    }
  }

  private Object read(Setting setting, Scenario scenario) {
    String key = setting.key();
    refuseIf(
        key.endsWith("dead-letter-exchange") || key.endsWith("dead-letter-routing-key"),
        setting,
        "cannot be set: mqlab reads the dead letters, to tell them from loss.");
    Optional<QueueSetting> rule = QueueSetting.named(key).findFirst();
    if (rule.isPresent()) {
      return rule.get().form().read(setting);
    }
    if (scenario.startsCluster() || Names.resemblesAny(key, QueueSetting.names())) {
      throw Names.unknown("queue setting", key, QueueSetting.names()).at(setting.place());
    }
    unchecked.add(key);
    String text = setting.value().strip();
    return (text.matches("\\d{1,18}")
            ? QueueSetting.COUNT
            : text.matches("true|false") ? ValueFormat.FLAG : ValueFormat.TEXT)
        .read(setting);
  }

  private void checkType(Setting setting) {
    Set<String> suited = new TreeSet<>();
    QueueSetting.named(setting.key())
        .forEach(rule -> rule.types().forEach(it -> suited.add(it.toString())));
    refuseIf(
        !suited.isEmpty() && !suited.contains(type.toString()),
        setting,
        "is for %s queues, and these are %s queues. Set queue.x-queue-type."
            .formatted(Words.list(suited), type));
  }

  private void checkCombinations() {
    Object overflow = values.getOrDefault("x-overflow", values.get("policy.overflow"));
    for (Setting setting : given.values()) {
      String key = setting.key();
      Object value = values.get(key);
      refuseIf(
          key.startsWith("policy.ha-") && !mirrored(),
          setting,
          "needs queue.policy.ha-mode, or --replicas.");
      refuseIf(
          key.equals("policy.ha-mode")
              && "all".equals(value) == values.containsKey("policy.ha-params"),
          setting,
          "takes queue.policy.ha-params unless it is 'all', and only then.");
      refuseIf(
          type == QUORUM && "reject-publish-dlx".equals(value),
          setting,
          "cannot be reject-publish-dlx on a quorum queue.");
      refuseIf(
          "at-least-once".equals(value) && !"reject-publish".equals(overflow),
          setting,
          "needs queue.x-overflow=reject-publish, or RabbitMQ ignores it.");
    }
  }

  private static void refuseIf(boolean wrong, Setting setting, String message) {
    if (wrong) {
      throw new BadInputException("queue." + setting.key() + " " + message).at(setting.place());
    }
  }

  private static CannotRunException lacking(Setting setting, ServerVersion version, String why) {
    return version.refusal(setting.place() + ": queue." + setting.key() + " " + why);
  }
}
