package io.mqlab.rocketmq.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Target;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.remoting.RPCHook;
import org.jspecify.annotations.Nullable;

/** The ACL keys with which every request is signed. */
public record AccessKeys(String accessKey, String secretKey, @Nullable String securityToken) {
  public static final Set<String> NAMES = Set.of("accessKey", "secretKey", "securityToken");

  /** The keys in the URL or among the settings, if there are any. */
  public static Optional<AccessKeys> of(Scenario scenario) {
    Map<String, String> given = scenario.settings().in(Scope.CLIENT);
    given.keySet().retainAll(NAMES);
    if (scenario.target() instanceof Target.Running url && url.credentials() != null) {
      String[] parts = url.credentials().split(":", 2);
      refuseIf(
          parts.length < 2, "keys in a URL are written rocketmq://ACCESS_KEY:SECRET_KEY@HOST.");
      refuseIf(
          given.containsKey("accessKey") || given.containsKey("secretKey"),
          "give the ACL keys in the URL or as settings, not both.");
      given.put("accessKey", unescape(parts[0]));
      given.put("secretKey", unescape(parts[1]));
    }
    if (given.isEmpty()) {
      return Optional.empty();
    }
    String access = given.getOrDefault("accessKey", "");
    String secret = given.getOrDefault("secretKey", "");
    refuseIf(
        access.isBlank() || secret.isBlank(),
        "ACL needs both client.accessKey and client.secretKey.");
    return Optional.of(new AccessKeys(access, secret, given.get("securityToken")));
  }

  RPCHook signer() {
    return new AclClientRPCHook(new SessionCredentials(accessKey, secretKey, securityToken));
  }

  @Override
  public String toString() {
    return "ACL keys";
  }

  private static String unescape(String text) {
    return Target.Running.unescape(text)
        .orElseThrow(
            () -> new BadInputException("the keys in the URL have a stray %. Write it as %25."));
  }
}
