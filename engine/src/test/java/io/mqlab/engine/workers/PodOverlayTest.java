package io.mqlab.engine.workers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.api.BadInputException;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodOverlayTest {
  private static final String TEMPLATE =
      """
      {"spec": {"volumes": [{"name": "work"}], "containers": [{"name": "mqlab", "image": "i", "volumeMounts": [{"name": "work"}],
        "resources": {"requests": {"cpu": "1", "memory": "2Gi"}, "limits": {"memory": "2Gi"}}}]}}
      """;
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec: {containers: [{name: mqlab, resources: {limits: {cpu: 500m}}}]} | /spec/containers/0/resources/requests/cpu | 500m
          spec: {containers: [{name: mqlab, resources: {limits: {cpu: 2}}}]} | /spec/containers/0/resources/requests/cpu | 1
          spec: {containers: [{name: mqlab, resources: {limits: {memory: 1Gi}}}]} | /spec/containers/0/env/0/value | -Xmx614m
          metadata: {annotations: {stamp: 2027-01-01}} | /metadata/annotations/stamp | 2027-01-01
          spec: {nodeSelector: {null: a}} | /spec/nodeSelector/null | a
          """)
  void theResultIsAPodThatKubernetesTakes(String overlay, String pointer, String value)
      throws IOException {
    assertThat(apply(overlay).at(pointer).asText()).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec: {volumes: []} | its own volume work
          spec: {containers: [{name: mqlab, resources: {limits: {cpu: lots}}}]} | no amount of CPU
          spec: {containers: [{name: mqlab, resources: {limits: {cpu: 1}, requests: {cpu: 2}}}]} | above its limit
          """)
  void whatWouldNotRunIsRefused(String overlay, String cause) {
    assertThatThrownBy(() -> apply(overlay))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  private ObjectNode apply(String overlay) throws IOException {
    ObjectNode template = Json.parse(TEMPLATE, ObjectNode.class);
    PodOverlay.read(Files.writeString(folder.resolve("pod.yaml"), overlay)).applyTo(template);
    return template;
  }
}
