"""What several stages share. No stage stands here but the stand-ins for those that are turned off."""
