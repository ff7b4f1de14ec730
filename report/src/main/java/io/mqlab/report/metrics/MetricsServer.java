package io.mqlab.report.metrics;

import io.mqlab.api.Address;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.InetAddress;

/** Serves {@code /metrics}. */
public record MetricsServer(HTTPServer server) implements AutoCloseable {
  public static MetricsServer start(Address address, Metrics metrics) {
    PrometheusRegistry registry = new PrometheusRegistry();
    MultiCollector all = () -> new MetricSnapshots(metrics.snapshots());
    registry.register(all);
    try {
      return new MetricsServer(
          HTTPServer.builder()
              .inetAddress(InetAddress.getByName(address.host()))
              .port(address.port())
              .registry(registry)
              .buildAndStart());
    } catch (IOException e) {
      throw new CannotRunException(
          "--listen: cannot listen on " + address + ": " + Causes.rootMessage(e) + ".", e);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
