"""What several models share: errors, text kernels, file reading and the fastText classifier."""
