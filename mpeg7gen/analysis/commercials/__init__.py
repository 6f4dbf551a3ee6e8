"""Commercial breaks: the method of Mizutani, Ebadollahi and Chang (2005), with more signs and the spots in a break."""
