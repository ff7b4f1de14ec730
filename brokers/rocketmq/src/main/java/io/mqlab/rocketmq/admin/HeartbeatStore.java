package io.mqlab.rocketmq.admin;

import io.mqlab.ability.clean.Heartbeat;

/** Keeps a heartbeat among the name servers' keys and values. */
public record HeartbeatStore(AdminClient admin) implements Heartbeat.Store {
  static final String NAMESPACE = "mqlab";

  @Override
  public boolean write(String name, String text) {
    try {
      admin.run(api -> api.putKVConfigValue(NAMESPACE, name, text, AdminClient.GLANCE_MS));
      return true;
    } catch (AdminClient.Failure e) {
      return !e.denied();
    }
  }

  @Override
  public void erase(String name) {
    try {
      admin.run(api -> api.deleteKVConfigValue(NAMESPACE, name, AdminClient.CALL_MS));
    } catch (AdminClient.Failure outOfReach) {
      // The next clean removes it.
    }
  }
}
