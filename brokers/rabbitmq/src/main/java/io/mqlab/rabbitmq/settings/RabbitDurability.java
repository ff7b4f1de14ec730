package io.mqlab.rabbitmq.settings;

import io.mqlab.ability.Durability;
import io.mqlab.api.scenario.Settings.Form;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import org.apache.commons.lang3.math.NumberUtils;

/** A quorum queue always flushes. Only a stream replicates without. */
public final class RabbitDurability implements Durability {
  private static final String TYPE = "topic.x-queue-type";

  @Override
  public Map<String, Form> settings(Level level, int replicas) {
    Form copies = new Form("", replicas > 1 ? "[2-9]" : ".*");
    return Map.of(
        TYPE,
        new Form("quorum", level == Level.FLUSHED ? "quorum" : "quorum|stream"),
        ClientKey.CONFIRMS.toString(),
        new Form("true", "true"),
        "topic.x-quorum-initial-group-size",
        copies,
        "topic.x-initial-cluster-size",
        copies);
  }

  @Override
  public Optional<Promise> promise(Map<String, String> inForce) {
    String type = inForce.get(TYPE);
    if (type == null) {
      return Optional.empty();
    }
    if (off(inForce, ClientKey.CONFIRMS)) {
      return Optional.of(Promise.NONE);
    }
    return Optional.of(
        switch (type) {
          case "quorum" -> new Promise(true, several(inForce, "x-quorum-initial-group-size"), true);
          case "stream" -> new Promise(true, several(inForce, "x-initial-cluster-size"), false);
          default ->
              new Promise(
                  true,
                  inForce.containsKey("topic.policy.ha-mode")
                      && several(inForce, "policy.ha-params"),
                  !off(inForce, ClientKey.DURABLE) && !off(inForce, ClientKey.PERSISTENT));
        });
  }

  private static boolean off(Map<String, String> inForce, ClientKey key) {
    return "false".equals(inForce.get(key.toString()));
  }

  private static boolean several(Map<String, String> inForce, String copies) {
    return !"1".equals(inForce.get("run.nodes"))
        && NumberUtils.toInt(inForce.get("topic." + copies), 2) > 1;
  }
}
