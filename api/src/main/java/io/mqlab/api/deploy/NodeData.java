package io.mqlab.api.deploy;

import java.util.List;

/**
 * Where a node keeps what a failed disk would take.
 *
 * @param folder under the host's {@link Host#directory}. It holds no configuration
 * @param messageFiles a regular expression for the paths, within it, of the files that hold
 *     messages
 * @param format the commands that make an empty disk fit to start on
 */
public record NodeData(String folder, String messageFiles, List<List<String>> format) {}
