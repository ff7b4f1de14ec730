package io.mqlab.rocketmq.settings;

import io.mqlab.ability.Durability;
import io.mqlab.api.scenario.Settings.Form;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.logging.Level;
import org.apache.commons.lang3.math.NumberUtils;

/** With {@code SYNC_FLUSH} the master syncs before it answers, and a slave soon after. */
public final class RocketDurability implements Durability {
  private static final String FLUSH = "broker.flushDiskType";
  private static final String DLEDGER = "broker.enableDLegerCommitLog";
  private static final String ALL_ACK = "broker.allAckInSyncStateSet";
  private static final String LEAST = "broker.minInSyncReplicas";
  private static final String AWAITED = "broker.inSyncReplicas";
  private static final String ROLE = "broker.brokerRole";

  @Override
  public Map<String, Form> settings(Level level, int replicas) {
    Map<String, Form> settings = new TreeMap<>();
    if (level == Level.FLUSHED) {
      settings.put(FLUSH, new Form("SYNC_FLUSH", "SYNC_FLUSH"));
      settings.put(DLEDGER, new Form("", "false"));
    } else {
      settings.put(FLUSH, new Form("ASYNC_FLUSH", ".*"));
    }
    if (replicas > 1) {
      settings.put(ALL_ACK, new Form("", "true"));
      settings.put(LEAST, new Form("", "[2-9]"));
      settings.put(AWAITED, new Form("", "[2-9]"));
      settings.put(ROLE, new Form("", "SYNC_MASTER"));
    }
    return settings;
  }

  @Override
  public Optional<Promise> promise(Map<String, String> inForce) {
    if (!inForce.containsKey(FLUSH)) {
      return Optional.empty();
    }
    boolean dledger = "true".equals(inForce.get(DLEDGER));
    boolean awaits = NumberUtils.toInt(inForce.get(AWAITED)) > 1;
    boolean replicated =
        "true".equals(inForce.get("broker.enableControllerMode"))
            ? ("true".equals(inForce.get(ALL_ACK))
                ? NumberUtils.toInt(inForce.get(LEAST)) > 1
                : awaits)
            : dledger || (awaits && "SYNC_MASTER".equals(inForce.get(ROLE)));
    return Optional.of(
        new Promise(
            true,
            replicated && !"1".equals(inForce.get("topic.replicas")),
            !dledger && "SYNC_FLUSH".equals(inForce.get(FLUSH))));
  }
}
