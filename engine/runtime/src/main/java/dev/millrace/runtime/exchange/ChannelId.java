package dev.millrace.runtime.exchange;

/** Names the channel from one subtask to one input of another. */
public record ChannelId(int node, int input, int sender, int receiver) {}
