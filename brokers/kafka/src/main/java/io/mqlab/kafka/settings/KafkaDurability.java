package io.mqlab.kafka.settings;

import io.mqlab.ability.Durability;
import io.mqlab.api.scenario.Settings.Form;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.logging.Level;
import org.apache.commons.lang3.math.NumberUtils;

/** Kafka syncs before it acknowledges only with {@code flush.messages=1}. */
public final class KafkaDurability implements Durability {
  private static final String ACKS = "producer.acks";
  private static final String IN_SYNC = "topic.min.insync.replicas";
  private static final String FLUSH = "topic.flush.messages";

  @Override
  public Map<String, Form> settings(Level level, int replicas) {
    Map<String, Form> settings = new TreeMap<>();
    settings.put(ACKS, new Form("all", "all|-1"));
    settings.put("topic.unclean.leader.election.enable", new Form("false", "false"));
    if (replicas > 1) {
      settings.put(IN_SYNC, new Form("2", "[2-9]"));
    }
    if (level == Level.FLUSHED) {
      settings.put(FLUSH, new Form("1", "1"));
    }
    return settings;
  }

  @Override
  public Optional<Promise> promise(Map<String, String> inForce) {
    String acks = inForce.get(ACKS);
    if (acks == null || !inForce.containsKey(IN_SYNC) || !inForce.containsKey(FLUSH)) {
      return Optional.empty();
    }
    int copies =
        Math.min(
            NumberUtils.toInt(inForce.get(IN_SYNC)),
            NumberUtils.toInt(inForce.get("topic.replication.factor"), Integer.MAX_VALUE));
    return Optional.of(
        acks.equals("0")
            ? Promise.NONE
            : new Promise(true, !acks.equals("1") && copies > 1, "1".equals(inForce.get(FLUSH))));
  }
}
