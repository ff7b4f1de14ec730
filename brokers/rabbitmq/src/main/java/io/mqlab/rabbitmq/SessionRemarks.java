package io.mqlab.rabbitmq;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Remarks;
import io.mqlab.rabbitmq.admin.DeadLetters;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.client.ForeignMessages;
import io.mqlab.rabbitmq.doctor.RunRemarks;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the reader of a run should know about its settings, its surroundings and its traffic.
 *
 * @param unreached why some nodes could not be reached at the start
 */
record SessionRemarks(
    Topology topology,
    ServerVersion version,
    Connector connector,
    Map<ClusterAccess.Endpoint, Throwable> unreached,
    ClientObservations observations,
    DeadLetters deadLetters)
    implements Remarks {
  @Override
  public List<Finding> findings(Instant start) {
    List<Finding> findings = new ArrayList<>();
    addSettings(findings);
    unreached.forEach((node, error) -> findings.add(unreachable(node.name(), error)));
    addTraffic(findings);
    connector.alarms.finding(start).ifPresent(findings::add);
    deadLetters.finding().ifPresent(findings::add);
    findings.addAll(new RunRemarks(topology, version, observations).findings(start));
    return findings;
  }

  private void addSettings(List<Finding> findings) {
    QueuePlan plan = topology.plan;
    if (topology.own()
        && topology.type != QueueType.CLASSIC
        && plan.options().off(ClientKey.PERSISTENT)) {
      findings.add(
          warning(
              "setting-ignored",
              ClientKey.PERSISTENT.toString(),
              ("A %s queue writes every message to disk, so producer.persistent=false changed"
                      + " nothing.")
                  .formatted(topology.type),
              "Set queue.x-queue-type=classic to try transient messages."));
    }
    if (!plan.rules().unchecked().isEmpty()) {
      String names = Words.list(plan.rules().unchecked());
      findings.add(
          warning(
              "setting-unknown",
              names,
              "mqlab does not know "
                  + names
                  + ", and RabbitMQ ignores a queue argument that neither it nor a plug-in knows.",
              null));
    }
    if (connector.access.tls().filter(tls -> !tls.verifiesNames()).isPresent()) {
      findings.add(
          warning(
              "tls-unverified",
              "clients",
              "A setting turned off the check of the broker's certificate or name, so anyone on the"
                  + " way could have posed as it.",
              "Give client.ssl.trust.store instead."));
    }
  }

  private static Finding unreachable(String node, Throwable error) {
    String why = " could not be reached at the start (" + ClientErrors.describe(error) + ")";
    return warning(
        "node-unreachable", node, node + why + ", so the clients went to the others.", null);
  }

  private void addTraffic(List<Finding> findings) {
    if (observations.returnedUnconfirmed.sum() > 0) {
      String returned = Words.count(observations.returnedUnconfirmed.sum(), "message");
      findings.add(
          warning(
              "messages-returned",
              returned,
              "The broker returned "
                  + returned
                  + " as unroutable. Without confirms, they had counted as sent by then.",
              "Set producer.confirms=true."));
    }
    if (observations.foreignMessages.sum() > 0) {
      findings.add(
          warning(
              "foreign-messages",
              "queue",
              "Another program sent to the queue during the run. " + ForeignMessages.FATE,
              "Leave out --topic, and mqlab makes a queue of its own."));
    }
  }

  private static Finding warning(
      String rule, String subject, String evidence, @Nullable String remedy) {
    return new Finding(rule, Finding.Severity.WARNING, subject, evidence, remedy);
  }
}
