package io.mqlab.lab.fetch;

import io.mqlab.api.deploy.Artifacts;
import io.mqlab.lab.Commands;
import io.mqlab.result.run.Progress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** What plug-ins get their servers from. */
public final class Downloads implements Artifacts {
  private final MavenArtifacts maven;
  private final DebianPackages packages;
  private final ClassArchives archives;

  /** A download ends as soon as {@code interrupted} is true. */
  public Downloads(Cache cache, Progress.Listener progress, BooleanSupplier interrupted) {
    Fetcher fetcher = new Fetcher(cache, progress, interrupted);
    this.maven = new MavenArtifacts(cache, fetcher);
    this.packages = new DebianPackages(cache, fetcher);
    this.archives = new ClassArchives(cache);
  }

  @Override
  public List<Path> classPath(List<String> coordinates) {
    return maven.classPath(coordinates);
  }

  @Override
  public List<String> quickStart(List<Path> jars) {
    return archives.flags(jars);
  }

  @Override
  public Optional<Path> program(String name) {
    return Commands.find(name).map(Path::of);
  }

  @Override
  public Optional<Path> unpackedPackages(List<String> names) {
    return packages.unpack(names);
  }
}
