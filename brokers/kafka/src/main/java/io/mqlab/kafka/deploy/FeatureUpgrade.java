package io.mqlab.kafka.deploy;

import static org.apache.commons.lang3.reflect.MethodUtils.invokeMethod;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeStaticMethod;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.JavaServer;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.client.ClientErrors;
import java.io.IOException;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FeatureMetadata;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.UpdateFeaturesOptions;
import org.apache.kafka.common.KafkaException;

/**
 * Finalizes an upgrade as {@code kafka-features.sh upgrade --release-version} does: it raises
 * metadata.version, and each other feature to the level that goes with that.
 */
record FeatureUpgrade(Admin admin, Installation release, Deadline deadline) {
  private static final String METADATA = "metadata.version";
  private static final String PACKAGE = "org.apache.kafka.server.common.";
  // It is for a quorum that can grow, and mqlab's is fixed.
  private static final String OF_THE_QUORUM = "kraft.version";

  /** Says what was raised, if anything was. */
  Optional<String> perform() {
    FeatureMetadata before = features();
    short newest = Objects.requireNonNull(before.supportedFeatures().get(METADATA)).maxVersion();
    List<String> changes = new ArrayList<>();
    try (URLClassLoader server = JavaServer.loader(release)) {
      Class<?> versions = server.loadClass(PACKAGE + "MetadataVersion");
      Object target = invokeStaticMethod(versions, "fromFeatureLevel", newest);
      short level = level(before, METADATA);
      if (level < newest) {
        raise(METADATA, newest);
        Object from = invokeStaticMethod(versions, "fromFeatureLevel", level);
        changes.add("%s went from %s to %s".formatted(METADATA, from, target));
      }
      for (Map.Entry<String, Short> feature : levelsWith(target, server).entrySet()) {
        if (level(before, feature.getKey()) < feature.getValue()) {
          raise(feature.getKey(), feature.getValue());
          changes.add(feature.getKey() + " to " + feature.getValue());
        }
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new CannotRunException("its features are not known: " + Causes.root(e), e);
    }
    return changes.isEmpty() ? Optional.empty() : Optional.of(Words.list(changes));
  }

  /** Before 4.0 there was no other feature to raise. */
  private Map<String, Short> levelsWith(Object metadataVersion, URLClassLoader server)
      throws ReflectiveOperationException {
    Map<String, Short> levels = new LinkedHashMap<>();
    if (server.findResource(PACKAGE.replace('.', '/') + "Feature.class") != null) {
      Object all = server.loadClass(PACKAGE + "Feature").getField("PRODUCTION_FEATURES").get(null);
      for (Object feature : (List<?>) all) {
        levels.put(
            (String) invokeMethod(feature, "featureName"),
            (Short) invokeMethod(feature, "defaultLevel", metadataVersion));
      }
    }
    levels.remove(OF_THE_QUORUM);
    return levels;
  }

  /** It is done once a broker says so. A controller refuses until every node has registered. */
  private void raise(String feature, short level) {
    Map<String, FeatureUpdate> update =
        Map.of(feature, new FeatureUpdate(level, FeatureUpdate.UpgradeType.UPGRADE));
    String problem = "no broker showed it";
    do {
      try {
        AdminCalls.await(
            admin.updateFeatures(update, new UpdateFeaturesOptions()).all(), deadline.remaining());
        if (level(features(), feature) == level) {
          return;
        }
      } catch (KafkaException e) {
        problem = ClientErrors.describe(e);
      }
    } while (!deadline.atMost(Duration.ofMillis(300)).await(deadline::passed));
    throw new CannotRunException(feature + " was not raised: " + problem);
  }

  private FeatureMetadata features() {
    return AdminCalls.retry(() -> admin.describeFeatures().featureMetadata(), deadline)
        .orElseThrow(() -> new CannotRunException("no broker told its features"));
  }

  private static short level(FeatureMetadata features, String name) {
    FinalizedVersionRange range = features.finalizedFeatures().get(name);
    return range == null ? 0 : range.maxVersionLevel();
  }
}
