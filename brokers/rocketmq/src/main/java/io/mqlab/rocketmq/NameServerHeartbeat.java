package io.mqlab.rocketmq;

import io.mqlab.api.broker.Heartbeat;

/** Keeps a heartbeat among the name servers' keys and values. */
record NameServerHeartbeat(Admin admin) implements Heartbeat.Store {
  static final String NAMESPACE = "mqlab";

  @Override
  public boolean write(String name, String text) {
    try {
      admin.run(api -> api.putKVConfigValue(NAMESPACE, name, text, Admin.GLANCE_MS));
      return true;
    } catch (Admin.Failure e) {
      return !e.denied();
    }
  }

  @Override
  public void erase(String name) {
    try {
      admin.run(api -> api.deleteKVConfigValue(NAMESPACE, name, Admin.CALL_MS));
    } catch (Admin.Failure outOfReach) {
      // The next clean removes it.
    }
  }
}
