package io.mqlab.rocketmq.settings;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.rocketmq.doctor.rules.ControllerDefect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Explains an anomaly by the settings that were really in force.
 *
 * @param releases those that the replicas ran
 * @param powerCut whether a node may have lost what it had not flushed
 */
public record RocketAdvice(Map<String, String> settings, Set<String> releases, boolean powerCut)
    implements Advice {
  /** The brokers' settings that it reads. */
  public static final Set<String> BROKER_KEYS =
      Set.of(
          "allAckInSyncStateSet",
          "brokerRole",
          "enableControllerMode",
          "enableDLegerCommitLog",
          "enableElectUncleanMaster",
          "flushDiskType",
          "inSyncReplicas",
          "minInSyncReplicas",
          "readUnCommitted");

  private static final String OFFSETS_REUSED =
      "When the log is cut back its offsets are used again, and a consumer that had read past the"
          + " cut is not moved back, so it skips the new messages there.";

  @Override
  public Optional<Cause> explain(Anomaly anomaly) {
    return switch (anomaly) {
      case ERASED -> combined(holes());
      case SKIPPED -> skipped();
      case DUPLICATED -> Optional.of(duplicated());
      case REORDERED ->
          is("producer.ordered", "false")
              ? Optional.of(
                  new Cause(
                      "With producer.ordered=false, sends pass through several threads of the"
                          + " client and the broker, and overtake each other.",
                      "Set producer.ordered=true."))
              : Optional.empty();
    };
  }

  /** Every hole, each with the setting that closes it, since closing one leaves the others open. */
  private List<Cause> holes() {
    List<Cause> holes = new ArrayList<>();
    boolean replicated = !is("topic.replicas", "1");
    if (controlled()) {
      if (is("broker.allAckInSyncStateSet", "false")) {
        holes.add(
            new Cause(
                "With broker.allAckInSyncStateSet=false, a master acknowledges before every slave"
                    + " that could succeed it has a copy, and what the next master lacks is"
                    + " discarded.",
                "broker.allAckInSyncStateSet=true"));
      }
      if (is("broker.minInSyncReplicas", "1")) {
        holes.add(
            new Cause(
                "With broker.minInSyncReplicas=1, a master that has lost its slaves goes on"
                    + " acknowledging alone.",
                "broker.minInSyncReplicas=2"));
      }
      if (is("broker.enableElectUncleanMaster", "true")) {
        holes.add(
            new Cause(
                "With broker.enableElectUncleanMaster=true, a replica that lacks acknowledged"
                    + " messages can become the master.",
                "broker.enableElectUncleanMaster=false"));
      }
    } else if (replicated
        && !dledger()
        && (is("broker.brokerRole", "ASYNC_MASTER") || is("broker.inSyncReplicas", "1"))) {
      holes.add(
          new Cause(
              "With broker.brokerRole=ASYNC_MASTER or broker.inSyncReplicas=1, the master"
                  + " acknowledges before any slave has a copy.",
              "broker.brokerRole=SYNC_MASTER with broker.inSyncReplicas=2"));
    }
    if (powerCut && !dledger() && is("broker.flushDiskType", "ASYNC_FLUSH")) {
      holes.add(
          new Cause(
              "With broker.flushDiskType=ASYNC_FLUSH, a message is acknowledged while it is only in"
                  + " memory, which a power cut erases.",
              "broker.flushDiskType=SYNC_FLUSH"));
    }
    return holes;
  }

  /** The defect stays when the holes are closed, so it is named beside them. */
  private Optional<Cause> combined(List<Cause> holes) {
    List<Cause> causes = new ArrayList<>();
    if (!holes.isEmpty()) {
      causes.add(
          new Cause(
              joined(holes, Cause::mechanism),
              "Set " + Words.list(holes.stream().map(Cause::remedy).toList()) + "."));
    }
    ControllerDefect.among(releases)
        .filter(any -> controlled())
        .ifPresent(
            affected ->
                causes.add(
                    new Cause(
                        "Controller mode has a defect in RocketMQ "
                            + affected
                            + ": "
                            + ControllerDefect.MECHANISM,
                        ControllerDefect.REMEDY)));
    if (holes.isEmpty() && powerCut && (dledger() || !is("topic.replicas", "1"))) {
      causes.add(
          new Cause(
              (dledger() ? "Every DLedger replica" : "Even with SYNC_FLUSH, a slave")
                  + " confirms a message before it has flushed it, so after a power cut one that"
                  + " lacks the message can become the master.",
              "No setting prevents a power cut's loss. Keep the replicas on separate power."));
    }
    return causes.isEmpty()
        ? Optional.empty()
        : Optional.of(new Cause(joined(causes, Cause::mechanism), joined(causes, Cause::remedy)));
  }

  private static String joined(List<Cause> causes, Function<Cause, String> part) {
    return causes.stream().map(part).collect(Collectors.joining(" "));
  }

  private boolean controlled() {
    return is("broker.enableControllerMode", "true") && !is("topic.replicas", "1");
  }

  private Optional<Cause> skipped() {
    List<Cause> holes = holes();
    if (is("broker.readUnCommitted", "true")) {
      holes.add(
          new Cause(
              "With broker.readUnCommitted=true, consumers get messages that may yet be discarded.",
              "broker.readUnCommitted=false"));
    }
    return combined(holes)
        .map(cause -> new Cause(cause.mechanism() + " " + OFFSETS_REUSED, cause.remedy()));
  }

  private Cause duplicated() {
    String key =
        is("producer.ordered", "true")
            ? "producer.retryTimesWhenSendFailed"
            : "producer.retryTimesWhenSendAsyncFailed";
    String replay =
        "group commits its offsets after it has handled the messages, and a slave copies them only"
            + " every 10 s, so after a failover or a rebalance it reads some again.";
    String remedy =
        "RocketMQ delivers at least once, so make the handler ignore what it has already had";
    return is(key, "0")
        ? new Cause("A " + replay, remedy + ".")
        : new Cause(
            "With "
                + key
                + " above 0, a retried send is written again if the first attempt had arrived."
                + " Also, a "
                + replay,
            remedy + ", and set " + key + "=0.");
  }

  private boolean dledger() {
    return is("broker.enableDLegerCommitLog", "true");
  }

  private boolean is(String name, String value) {
    return value.equalsIgnoreCase(settings.get(name));
  }
}
