package io.mqlab.rabbitmq.admin;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import io.mqlab.ability.clean.OtherConsumers;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finds an existing queue fit to be used, on positive evidence alone. */
public record ExistingQueueCheck(
    String name, ControlChannels control, ClusterAccess.Endpoint node) {
  // A busy quorum queue says that it has no messages and no consumers, so it is asked again.
  private static final int QUESTIONS = 3;
  private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(300);

  public ExistingQueueCheck {
    refuseIf(
        name.isEmpty() || name.getBytes(UTF_8).length > 255,
        "the name of a queue has 1 to 255 bytes.");
  }

  /** Returns its type, or refuses it. */
  public QueueType check(Optional<ManagementAdmin> management) {
    Optional<JsonNode> known = management.map(it -> it.queue(name));
    requireIdle(known);
    if (known.filter(it -> it.path("auto_delete").asBoolean()).isPresent()) {
      throw autoDelete();
    }
    QueueType type =
        known
            .filter(it -> it.has("auto_delete"))
            .flatMap(ManagementAdmin::typeOf)
            .orElseGet(this::typeByDeclaring);
    if (type == QueueType.STREAM) {
      throw refusal("is a stream, from which mqlab could never remove its messages.");
    }
    return type;
  }

  public void checkLimits(QueueLimits limits) {
    if (limits.dropsOldestWhenFull()) {
      throw refusal("drops its oldest messages when full, so mqlab's could push out others.");
    }
    if (limits.dropsOnFirstReturn()) {
      throw refusal("has a delivery limit of 0, so mqlab could not give back another's message.");
    }
  }

  private void requireIdle(Optional<JsonNode> known) {
    long consumers = known.map(it -> it.path("consumers").asLong()).orElse(0L);
    long messages = known.map(it -> it.path("messages").asLong()).orElse(0L);
    for (int asked = 0; asked < QUESTIONS; asked++) {
      if (asked > 0) {
        Clock.SYSTEM.after(BETWEEN_QUESTIONS).sleep();
      }
      try {
        AMQP.Queue.DeclareOk state = control.at(node, it -> it.queueDeclarePassive(name));
        consumers = Math.max(consumers, state.getConsumerCount());
        messages = Math.max(messages, state.getMessageCount());
      } catch (IOException e) {
        throw ClientErrors.failure("cannot use the queue '" + name + "'", e);
      }
    }
    if (consumers > 0 || messages > 0) {
      throw refusal(
          (consumers > 0
                  ? "has " + Words.count(consumers, "consumer")
                  : "holds " + Words.count(messages, "message"))
              + ". Reading a queue empties it, so mqlab uses only an empty one with no consumers,"
              + " even with "
              + OtherConsumers.FLAG
              + ". Leave out --topic, and mqlab makes its own.");
    }
  }

  /**
   * AMQP describes a queue only by naming the first thing that a declaration has wrong: durable,
   * then auto-delete, then the arguments.
   */
  private QueueType typeByDeclaring() {
    String reply = "";
    for (boolean durable : List.of(true, false)) {
      try {
        control.at(node, it -> it.queueDeclare(name, durable, false, false, null));
        return QueueType.CLASSIC;
      } catch (IOException e) {
        reply = ClientErrors.describe(e);
      }
      if (!reply.contains("inequivalent arg 'durable'")) {
        break;
      }
    }
    if (reply.contains("inequivalent arg 'auto_delete'")) {
      throw autoDelete();
    }
    for (QueueType type : QueueType.values()) {
      if (reply.matches("(?s).*inequivalent arg 'x-queue-type'.*current is.*'" + type + "'.*")) {
        return type;
      }
    }
    throw refusal(
        "may be auto-delete or a stream, and AMQP does not tell ("
            + reply
            + "). Give --management-url, with a user who may see the queue.");
  }

  private BadInputException autoDelete() {
    return refusal("is auto-delete, so it would go with mqlab's consumers.");
  }

  private BadInputException refusal(String why) {
    return new BadInputException("the queue '" + name + "' " + why);
  }
}
