package io.mqlab.rabbitmq.settings;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.client.ForeignMessages;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the reader of a run should know about its settings and its surroundings. */
public final class SettingWarnings {
  private SettingWarnings() {}

  public static List<Finding> about(QueuePlan plan, ClusterAccess access) {
    List<Finding> findings = new ArrayList<>();
    QueueType type = plan.rules().type();
    if (plan.existing().isEmpty()
        && type != QueueType.CLASSIC
        && plan.options().off(ClientKey.PERSISTENT)) {
      findings.add(
          warning(
              "setting-ignored",
              ClientKey.PERSISTENT.toString(),
              "A "
                  + type
                  + " queue writes every message to disk, so producer.persistent=false changed"
                  + " nothing.",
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
    if (access.tls().filter(tls -> !tls.verifiesNames()).isPresent()) {
      findings.add(
          warning(
              "tls-unverified",
              "clients",
              "A setting turned off the check of the broker's certificate or name, so anyone on the"
                  + " way could have posed as it.",
              "Give client.ssl.trust.store instead."));
    }
    return findings;
  }

  public static Finding unreachable(ClusterAccess.Endpoint node, Throwable error) {
    return warning(
        "node-unreachable",
        node.name(),
        node.name()
            + " could not be reached at the start ("
            + ClientErrors.describe(error)
            + "), so the clients went to the others.",
        null);
  }

  public static List<Finding> about(ClientObservations observations) {
    List<Finding> findings = new ArrayList<>();
    long returned = observations.returnedUnconfirmed.sum();
    if (returned > 0) {
      findings.add(
          warning(
              "messages-returned",
              Words.count(returned, "message"),
              "The broker returned "
                  + Words.count(returned, "message")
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
    return findings;
  }

  private static Finding warning(
      String rule, String subject, String evidence, @Nullable String remedy) {
    return new Finding(rule, Finding.Severity.WARNING, subject, evidence, remedy);
  }
}
