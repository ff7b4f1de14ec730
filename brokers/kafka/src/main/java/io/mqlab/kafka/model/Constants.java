package io.mqlab.kafka.model;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Topics;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The specification's constants, from a scenario's settings.
 *
 * @param minIsr as Kafka applies it: at most the replication factor
 * @param flushMessages empty if Kafka leaves flushing to the system
 * @param elr whether the controller tracks eligible leader replicas
 */
record Constants(
    int replicas,
    String acks,
    int minIsr,
    boolean uncleanElection,
    OptionalLong flushMessages,
    boolean elr,
    List<FaultKind> faults,
    int maxFaults,
    int maxMessages,
    List<String> notModelled) {

  private static final int MOST_REPLICAS = 5;
  // Each with its sources, of which the first that is given wins.
  private static final List<String> ACKS = List.of("producer.acks", "client.acks");
  private static final List<String> MIN_ISR =
      List.of("topic.min.insync.replicas", "broker.min.insync.replicas");
  private static final List<String> UNCLEAN =
      List.of("topic.unclean.leader.election.enable", "broker.unclean.leader.election.enable");
  private static final List<String> FLUSH =
      List.of("topic.flush.messages", "broker.log.flush.interval.messages");
  private static final List<String> MODELLED =
      Stream.of(ACKS, MIN_ISR, UNCLEAN, FLUSH).flatMap(List::stream).toList();
  private static final List<String> FAULTS =
      List.of(
          "kill-node",
          "kill-leader",
          "partition-random-node",
          "partition-leader",
          "hammer-time",
          "crash-random-nodes",
          "crash-all-nodes");

  static Constants of(Scenario scenario, FormalModel.Bounds bounds) {
    int replicas = ((Topics.Created) scenario.topics()).replicasOn(scenario.cluster().nodes());
    if (replicas > MOST_REPLICAS) {
      throw new BadInputException("--replicas: the model has room for " + MOST_REPLICAS + ".");
    }
    Map<String, Setting> given = new LinkedHashMap<>();
    scenario.settings().all().forEach(setting -> given.put(setting.name(), setting));
    Function<List<String>, Optional<Setting>> first =
        names -> names.stream().filter(given::containsKey).findFirst().map(given::get);
    int minIsr = (int) Math.min(replicas, first.apply(MIN_ISR).map(Constants::positive).orElse(2L));
    return new Constants(
        replicas,
        first.apply(ACKS).map(Constants::acks).orElse("all"),
        minIsr,
        first.apply(UNCLEAN).map(Constants::yesOrNo).orElse(false),
        first.apply(FLUSH).stream().mapToLong(Constants::positive).findFirst(),
        tracksEligibleLeaders(String.valueOf(scenario.cluster().version())),
        faults(scenario.faults().kinds()),
        // With fewer faults than copies, no loss would be found for want of faults alone.
        bounds.faults().orElse(Math.max(2, minIsr)),
        bounds.messages().orElse(2),
        notModelled(given.values()));
  }

  boolean waitsForAll() {
    return acks.equals("all");
  }

  boolean cutsPower() {
    return faults.stream().anyMatch(kind -> kind.needs(FaultKind.Need.POWER_CUT));
  }

  String config() {
    long never = maxMessages + 1L;
    return String.join(
        "\n",
        "SPECIFICATION Spec",
        "INVARIANT NoAcknowledgedMessageIsLost",
        "CHECK_DEADLOCK FALSE",
        "CONSTANTS",
        "    ReplicationFactor = " + replicas,
        "    Acks = \"" + acks + "\"",
        "    MinIsr = " + minIsr,
        "    UncleanElection = " + (uncleanElection ? "TRUE" : "FALSE"),
        "    FlushMessages = " + Math.min(never, flushMessages.orElse(never)),
        "    Elr = " + (elr ? "TRUE" : "FALSE"),
        faults.stream()
            .map(kind -> "\"" + kind + "\"")
            .collect(Collectors.joining(", ", "    Faults = {", "}")),
        "    MaxFaults = " + maxFaults,
        "    MaxMessages = " + maxMessages,
        "");
  }

  Map<String, String> settings() {
    Map<String, String> shown = new LinkedHashMap<>();
    shown.put("replicas", String.valueOf(replicas));
    shown.put("acks", acks);
    shown.put("min.insync.replicas", String.valueOf(minIsr));
    shown.put("unclean.leader.election.enable", String.valueOf(uncleanElection));
    shown.put(
        "flush.messages",
        flushMessages.isEmpty() ? "unset" : String.valueOf(flushMessages.getAsLong()));
    shown.put("eligible.leader.replicas.version", elr ? "1" : "0");
    return shown;
  }

  String bounds() {
    return "at most %s and %s"
            .formatted(Words.count(maxMessages, "message"), Words.count(maxFaults, "fault"))
        + faults.stream()
            .map(
                kind ->
                    kind + (kind.name().equals("crash-random-nodes") ? " on one node each" : ""))
            .collect(Collectors.joining(", ", " (", ")"));
  }

  private static List<FaultKind> faults(List<FaultKind> named) {
    for (FaultKind kind : named) {
      if (!FAULTS.contains(kind.name())) {
        throw new BadInputException(
            "--fault: the model has no '" + kind + "'. It has " + Words.list(FAULTS) + ".");
      }
    }
    return named;
  }

  /** New clusters do from 4.1 on. */
  private static boolean tracksEligibleLeaders(String release) {
    return Version.parse(release)
        .filter(version -> version.atLeast(4, 0))
        .orElseThrow(
            () -> new BadInputException("--broker-version: the model is of Kafka 4.0 and later."))
        .atLeast(4, 1);
  }

  private static List<String> notModelled(Collection<Setting> given) {
    List<String> names = new ArrayList<>();
    for (Setting setting : given) {
      if (setting.name().equals(Scope.TOPIC + "." + ReplicationModel.ASSIGNMENT)) {
        throw problem(setting, "the model places the replicas itself. Give --replicas.");
      }
      if (setting.node() != null) {
        throw problem(
            setting, "the model's nodes are all alike. Set broker." + setting.key() + ".");
      }
      if (MODELLED.contains(setting.name())) {
        continue;
      }
      // Only a started broker knows all of its settings' names, and this starts none.
      if (setting.scope() == Scope.BROKER) {
        if (Names.resemblesAny(setting.name(), MODELLED)) {
          throw Names.unknown("setting", setting.name(), MODELLED).at(setting.place());
        }
        if (setting.key().equals("flush.messages")) {
          throw problem(setting, "a broker calls this log.flush.interval.messages.");
        }
        if (setting.key().equals("default.replication.factor")) {
          throw problem(setting, "give the replication factor as --replicas.");
        }
      }
      names.add(setting.name());
    }
    return names;
  }

  private static String acks(Setting setting) {
    return switch (setting.value().strip().toLowerCase(Locale.ROOT)) {
      case "all", "-1" -> "all";
      case "1" -> "1";
      case "0" -> "0";
      default -> throw problem(setting, "it must be 0, 1 or all.");
    };
  }

  private static long positive(Setting setting) {
    String text = setting.value().strip();
    if (!text.matches("0*[1-9]\\d{0,18}")) {
      throw problem(setting, "it must be a whole number, 1 or more.");
    }
    return new BigDecimal(text).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }

  private static boolean yesOrNo(Setting setting) {
    if (!setting.value().strip().matches("(?i)true|false")) {
      throw problem(setting, "it must be true or false.");
    }
    return Boolean.parseBoolean(setting.value().strip());
  }

  private static BadInputException problem(Setting setting, String message) {
    return new BadInputException(setting.name() + ": " + message).at(setting.place());
  }
}
