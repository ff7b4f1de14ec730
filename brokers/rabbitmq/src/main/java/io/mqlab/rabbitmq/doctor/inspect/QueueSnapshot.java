package io.mqlab.rabbitmq.doctor.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.ability.doctor.ShellWords;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A queue, with its arguments and its policy read together. */
public record QueueSnapshot(WatchedItem item) {
  public static final String READY = "messages_ready";
  public static final String UNACKED = "messages_unacknowledged";
  public static final String POLICY = "effective_policy_definition";

  static String name(String virtualHost, String name) {
    return virtualHost.equals("/") ? name : name + " in virtual host " + virtualHost;
  }

  public String name() {
    return name(item.text("vhost"), item.text("name"));
  }

  public boolean is(String type) {
    return item.text("type").equals(type);
  }

  public String leader() {
    return item.text(item.get("leader").isTextual() ? "leader" : "node");
  }

  /** Whether it is meant to go with its consumer. */
  public boolean temporary() {
    return item.is("exclusive") || item.is("auto_delete");
  }

  public JsonNode setting(String name) {
    JsonNode argument = item.get("arguments").path("x-" + name);
    return argument.isMissingNode() ? item.get(POLICY).path(name) : argument;
  }

  public boolean hasAny(String... settings) {
    return Stream.of(settings).anyMatch(name -> !setting(name).isMissingNode());
  }

  public boolean lengthLimited() {
    return hasAny("max-length", "max-length-bytes");
  }

  /**
   * Whether holding messages is its job: a stream, or a queue that delays them until they expire.
   * One that has ever delivered is a work queue whose consumers are gone.
   */
  public boolean keepsMessages() {
    return is("stream")
        || (item.number("consumers") == 0
            && item.highest("message_stats.deliver_get") == 0
            && hasAny("dead-letter-exchange")
            && hasAny("message-ttl"));
  }

  public long messages() {
    return item.number("messages");
  }

  public double delivered() {
    return item.rate("message_stats.deliver_get");
  }

  public double acknowledged() {
    return item.rate("message_stats.ack");
  }

  public String listConsumers() {
    return ShellWords.command("rabbitmqctl", "list_consumers", "--vhost=" + item.text("vhost"));
  }

  /** Only one policy applies to a queue, so the new one repeats what is in force. */
  public String setPolicy(UnaryOperator<ObjectNode> change) {
    ObjectNode definition = JsonNodeFactory.instance.objectNode();
    item.get(POLICY).properties().forEach(it -> definition.set(it.getKey(), it.getValue()));
    String name = item.text("name");
    return ShellWords.command(
        "rabbitmqctl",
        "set_policy",
        "--vhost=" + item.text("vhost"),
        "--priority=1000",
        "--apply-to=queues",
        "for-" + name,
        "^" + name.replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0") + "$",
        change.apply(definition).toString());
  }
}
