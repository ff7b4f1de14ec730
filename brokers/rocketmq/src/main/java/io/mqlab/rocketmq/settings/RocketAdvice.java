package io.mqlab.rocketmq.settings;

import io.mqlab.ability.support.UnsafeSettings;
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
      case ERASED -> combined(unsafe());
      case SKIPPED -> skipped();
      case DUPLICATED -> Optional.of(duplicated());
      case REORDERED ->
          UnsafeSettings.when(
              is("producer.ordered", "false"),
              "With producer.ordered=false, sends pass through several threads of the client and"
                  + " the broker, and overtake each other.",
              "Set producer.ordered=true.");
    };
  }

  private UnsafeSettings unsafe() {
    UnsafeSettings unsafe = new UnsafeSettings();
    unsafe.addIf(
        controlled() && is("broker.allAckInSyncStateSet", "false"),
        "broker.allAckInSyncStateSet=true",
        "With broker.allAckInSyncStateSet=false, a master acknowledges before every slave that"
            + " could succeed it has a copy, and what the next master lacks is discarded.");
    unsafe.addIf(
        controlled() && is("broker.minInSyncReplicas", "1"),
        "broker.minInSyncReplicas=2",
        "With broker.minInSyncReplicas=1, a master that has lost its slaves goes on acknowledging"
            + " alone.");
    unsafe.addIf(
        controlled() && is("broker.enableElectUncleanMaster", "true"),
        "broker.enableElectUncleanMaster=false",
        "With broker.enableElectUncleanMaster=true, a replica that lacks acknowledged messages can"
            + " become the master.");
    boolean fixedMaster = !controlled() && !dledger() && !is("topic.replicas", "1");
    unsafe.addIf(
        fixedMaster
            && (is("broker.brokerRole", "ASYNC_MASTER") || is("broker.inSyncReplicas", "1")),
        "broker.brokerRole=SYNC_MASTER with broker.inSyncReplicas=2",
        "With broker.brokerRole=ASYNC_MASTER or broker.inSyncReplicas=1, the master acknowledges"
            + " before any slave has a copy.");
    unsafe.addIf(
        powerCut && !dledger() && is("broker.flushDiskType", "ASYNC_FLUSH"),
        "broker.flushDiskType=SYNC_FLUSH",
        "With broker.flushDiskType=ASYNC_FLUSH, a message is acknowledged while it is only in"
            + " memory, which a power cut erases.");
    return unsafe;
  }

  /** The defect stays when the settings are made safe, so it is named beside them. */
  private Optional<Cause> combined(UnsafeSettings unsafe) {
    List<Cause> causes = new ArrayList<>();
    unsafe.cause().ifPresent(causes::add);
    Optional<String> affected = ControllerDefect.among(releases);
    if (controlled() && affected.isPresent()) {
      String defect = "Controller mode has a defect in RocketMQ " + affected.get() + ": ";
      causes.add(new Cause(defect + ControllerDefect.MECHANISM, ControllerDefect.REMEDY));
    }
    if (unsafe.isEmpty() && powerCut && (dledger() || !is("topic.replicas", "1"))) {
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
    UnsafeSettings unsafe = unsafe();
    unsafe.addIf(
        is("broker.readUnCommitted", "true"),
        "broker.readUnCommitted=false",
        "With broker.readUnCommitted=true, consumers get messages that may yet be discarded.");
    return combined(unsafe)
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
            ("With %s above 0, a retried send is written again if the first attempt had arrived."
                    + " Also, a %s")
                .formatted(key, replay),
            remedy + ", and set " + key + "=0.");
  }

  private boolean dledger() {
    return is("broker.enableDLegerCommitLog", "true");
  }

  private boolean is(String name, String value) {
    return value.equalsIgnoreCase(settings.get(name));
  }
}
