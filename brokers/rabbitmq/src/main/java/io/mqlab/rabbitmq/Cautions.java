package io.mqlab.rabbitmq;

import io.mqlab.api.Words;
import io.mqlab.api.result.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the reader of a run should know about its settings and its surroundings. */
final class Cautions {
  private Cautions() {}

  static List<Finding> about(Plan plan, Access access) {
    List<Finding> findings = new ArrayList<>();
    QueueType type = plan.rules().type();
    if (plan.existing().isEmpty()
        && type != QueueType.CLASSIC
        && plan.options().off(Key.PERSISTENT)) {
      findings.add(
          warning(
              "setting-ignored",
              Key.PERSISTENT.toString(),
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

  static Finding unreachable(Access.Endpoint node, Throwable error) {
    return warning(
        "node-unreachable",
        node.name(),
        node.name()
            + " could not be reached at the start ("
            + Failures.describe(error)
            + "), so the clients went to the others.",
        null);
  }

  static List<Finding> about(Traffic traffic) {
    List<Finding> findings = new ArrayList<>();
    long returned = traffic.returnedUnconfirmed.sum();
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
    if (traffic.foreignMessages.sum() > 0) {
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
