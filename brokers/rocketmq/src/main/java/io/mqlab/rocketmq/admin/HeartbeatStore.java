package io.mqlab.rocketmq.admin;

import io.mqlab.ability.clean.Heartbeat;

/** Keeps a heartbeat among the name servers' keys and values. */
public record HeartbeatStore(AdminClient admin) implements Heartbeat.Store {
  static final String NAMESPACE = "mqlab";

  @Override
  public boolean write(String name, String text) {
    return admin
        .tryRun(api -> api.putKVConfigValue(NAMESPACE, name, text, AdminClient.POLL_MS))
        .filter(AdminClient.Failure::denied)
        .isEmpty();
  }

  @Override
  public void erase(String name) {
    // Failing that, the next clean removes it.
    admin.tryRun(api -> api.deleteKVConfigValue(NAMESPACE, name, AdminClient.CALL_MS));
  }
}
