package io.mqlab.rocketmq.settings;

import com.alibaba.fastjson2.JSON;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Timeouts;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The settings that all of a started cluster's servers share: mqlab's, and the user's over them.
 */
public final class ServerSettings {
  // Who and where a node is, and whatever would make it reach or listen beyond the lab.
  private static final Pattern RESERVED =
      Pattern.compile(
          "broker(Name|Id|ClusterName|IP\\d|ConfigPath)|inBrokerContainer|rocketmqHome|.*[lL]istenPort|bindAddress"
              + "|namesrvAddr|controller(Addr|Type|StorePath|DLeger.*)|haMasterAddress|fetch.*Addr.*"
              + "|dLeger.*|.*[sS]torePath.*|metrics.*|socksProxyConfig|useTLS"
              + "|auth.*|initAuthenticationUser|innerClientAuthenticationCredentials|aclEnable");
  private static final String OF_VERIFY =
      "mappedFileSize.*|max(HashSlot|Index)Num|reviveQueueNum|waitTimeMillsInSendQueue|osPageCacheBusyTimeOutMills";
  private static final String TIME_OUTS =
      "register(NameServerPeriod|BrokerTimeoutMills)|connectTimeoutMillis|.*Heart[bB]eat(Interval|TimeoutMills)"
          + "|slaveTimeout|scan(NotActiveBroker|InactiveMaster)Interval|sync(Broker|Controller)MetadataPeriod"
          + "|checkSyncStateSetPeriod|haMaxTimeSlaveNotCatchup";
  private static final int SMALL_FILE = 16 << 20;
  private static final int TINY_FILE = 128 << 10;
  // The client's default.
  private static final int SEND_TIMEOUT_MS = 3000;

  private final Map<String, String> settings = new TreeMap<>();
  private final Scenario scenario;
  private final ClusterLayout layout;

  public ServerSettings(Scenario scenario) {
    this.scenario = scenario;
    this.layout = ClusterLayout.of(scenario);
    safeReplication();
    if (scenario.mode() == Mode.VERIFY) {
      smallFiles();
      tolerateBusyMachine();
    }
    if (scenario.cluster().timeouts().shortened()) {
      shortTimeouts();
    }
    if (scenario.cluster().timeouts() == Timeouts.FRANTIC) {
      franticTimeouts();
    }
    settings.putAll(scenario.settings().in(Scope.BROKER));
  }

  public static boolean isReserved(String name) {
    return RESERVED.matcher(name).matches();
  }

  /** Whether mqlab's value stands over that of a user's file: its time-outs work as a set. */
  public static boolean decides(String name, Timeouts timeouts, boolean verify) {
    return (verify && name.matches(OF_VERIFY)) || (timeouts.shortened() && name.matches(TIME_OUTS));
  }

  /** It holds no secret. */
  public Map<String, String> all() {
    return settings;
  }

  /** Turns ACL on, if the clients have keys, with those as the only user's. */
  public Map<String, String> access() {
    return AccessKeys.of(scenario)
        .map(
            keys ->
                Map.of(
                    "authenticationEnabled", "true",
                    "authenticationProvider",
                        "org.apache.rocketmq.auth.authentication.provider.DefaultAuthenticationProvider",
                    "authenticationMetadataProvider",
                        "org.apache.rocketmq.auth.authentication.provider.LocalAuthenticationMetadataProvider",
                    "innerClientAuthenticationCredentials",
                        JSON.toJSONString(
                            Map.of("accessKey", keys.accessKey(), "secretKey", keys.secretKey()))))
        .orElse(Map.of());
  }

  private void safeReplication() {
    int copies = Math.min(2, layout.replicas());
    switch (layout.replication()) {
      case CONTROLLER -> {
        put("enableControllerMode", true);
        put("allAckInSyncStateSet", true);
        put("minInSyncReplicas", copies);
      }
      case FIXED -> {
        put("brokerRole", "SYNC_MASTER");
        put("totalReplicas", layout.replicas());
        put("inSyncReplicas", copies);
      }
      case DLEDGER, NONE -> {}
    }
    // DLedger flushes by its own clock, whatever this says.
    if (layout.replication() != ClusterLayout.Replication.DLEDGER) {
      put("flushDiskType", "SYNC_FLUSH");
    }
    put("autoCreateTopicEnable", false);
    // Otherwise a disk that is 85% full, of anything, makes it delete messages that are unread.
    put("cleanFileForciblyEnable", false);
  }

  /** Leaves out what the test does not use, to start sooner. */
  private void smallFiles() {
    put("mappedFileSizeCommitLog", fileThatHoldsMessages(SMALL_FILE));
    put("mappedFileSizeConsumeQueue", 200_000);
    put("maxHashSlotNum", 10_000);
    put("maxIndexNum", 40_000);
    put("timerWheelEnable", false);
    put("enableCompaction", false);
    put("reviveQueueNum", 1);
  }

  /**
   * As it ships, a broker answers SYSTEM_BUSY to a send that has waited 200 ms for a thread, or 1 s
   * for the log. On a busy machine that happens at any rate, and says nothing of the broker's
   * safety.
   */
  private void tolerateBusyMachine() {
    put("waitTimeMillsInSendQueue", SEND_TIMEOUT_MS);
    put("osPageCacheBusyTimeOutMills", SEND_TIMEOUT_MS);
  }

  private void shortTimeouts() {
    put("registerNameServerPeriod", 1000);
    put("registerBrokerTimeoutMills", 3000);
    put("connectTimeoutMillis", 1000);
    put("haSendHeartbeatInterval", 1000);
    put("slaveTimeout", 2000);
    if (layout.replication() == ClusterLayout.Replication.CONTROLLER) {
      put("brokerHeartbeatInterval", 500);
      put("controllerHeartBeatTimeoutMills", 4000);
      put("scanNotActiveBrokerInterval", 500);
      put("scanInactiveMasterInterval", 1000);
      put("syncBrokerMetadataPeriod", 1000);
      put("syncControllerMetadataPeriod", 2000);
      put("checkSyncStateSetPeriod", 1000);
      put("haMaxTimeSlaveNotCatchup", 4000);
    }
  }

  private void franticTimeouts() {
    put("mappedFileSizeCommitLog", fileThatHoldsMessages(TINY_FILE));
    put("mappedFileSizeConsumeQueue", 4000);
    put("haTransferBatchSize", 1024);
    put("haSendHeartbeatInterval", 200);
    put("flushIntervalConsumeQueue", 100);
    put("flushConsumerOffsetInterval", 200);
    if (layout.replication() == ClusterLayout.Replication.CONTROLLER) {
      put("brokerHeartbeatInterval", 200);
      put("controllerHeartBeatTimeoutMills", 1500);
      put("scanNotActiveBrokerInterval", 200);
      put("syncBrokerMetadataPeriod", 300);
      put("checkSyncStateSetPeriod", 300);
      put("haMaxTimeSlaveNotCatchup", 1500);
    }
  }

  /** A message cannot span two files. The size of a file's lines is not known here. */
  private long fileThatHoldsMessages(int wanted) {
    Payload payload = scenario.load().payload();
    long room =
        payload instanceof Payload.Generated generated
            ? 4L * generated.bytes()
            : payload instanceof Payload.Json json ? 4L * json.bytes() : SMALL_FILE;
    return Math.max(wanted, Math.min(1 << 30, room));
  }

  private void put(String key, Object value) {
    settings.put(key, value.toString());
  }
}
